description: The caption's root verb has a direct object.
module: viscon.annotate.properties.transitivity
parse: true
lexicons: { existential_verbs: plain }
languages: [en, de, zh, ja]
other_languages: true
