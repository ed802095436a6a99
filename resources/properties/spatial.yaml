# An example of a property that is only word lists.
description: The caption places one thing relative to another, as with "behind" or "next to".
module: viscon.annotate.properties.listed_words
parse: false
lexicons: { spatial: patterns }
languages: [en, de, zh, ja]
other_languages: true
needs_words: true
