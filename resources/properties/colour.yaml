# An example of a property that is only word lists.
description: The caption has a basic colour term, such as "red" or "black".
module: viscon.annotate.properties.listed_words
parse: false
lexicons: { colours: patterns }
languages: [en, de, zh, ja]
other_languages: true
needs_words: true
