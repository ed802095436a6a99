description: The caption has a vague quantifier, such as "some", "several" or "many".
module: viscon.annotate.properties.quant
parse: false
lexicons: { quantifiers: patterns, quantifiers_literal: patterns, classifiers: plain }
languages: [en, de, zh, ja]
other_languages: true
needs_words: true
