description: A clause of the caption is in the passive voice.
module: viscon.annotate.properties.passive
parse: true
lexicons: [perfect_with_sein, not_passive]
languages: [en, de, zh, ja]
other_languages: true
