title: Transitivity
description: The caption's root verb has a direct object.
module: transitivity
parse: true
lexicons: { existential_verbs: plain }
