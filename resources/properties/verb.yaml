description: The caption's root is a verb, not a noun.
module: viscon.annotate.properties.verbal_root
parse: true
lexicons: { existential_verbs: plain }
languages: [en, de, zh, ja]
other_languages: true
