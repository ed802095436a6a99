description: The caption has a negation word, such as "not", "no" or "without".
module: viscon.annotate.properties.neg
parse: false
lexicons: { negation: patterns, negation_literal: patterns }
languages: [en, de, zh, ja]
per_language:
  ja: { module: viscon.annotate.properties.japanese_negation, parse: true, lexicons: { not_negation: plain } }
other_languages: true
needs_words: true
