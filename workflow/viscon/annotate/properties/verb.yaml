title: Verbal root
description: The caption's root is a verb, not a noun.
module: verbal_root
parse: true
lexicons: { existential_verbs: plain }
