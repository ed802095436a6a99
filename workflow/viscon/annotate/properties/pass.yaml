title: Passive
description: A clause of the caption is in the passive voice.
module: passive
parse: true
lexicons: { not_passive: patterns, passive_auxiliaries: plain }
