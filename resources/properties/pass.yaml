description: A clause of the caption is in the passive voice.
module: viscon.annotate.properties.passive
parse: true
lexicons: { perfect_with_sein: plain, not_passive: plain }
languages: [en, de, zh, ja]
other_languages: true
