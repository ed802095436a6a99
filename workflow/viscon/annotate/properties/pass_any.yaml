title: Any passive form
description: >
  The caption has a passive form, finite or not: with an auxiliary ("is thrown", "being thrown", "gets hit"), or a
  participle with a phrase of its own ("a cup placed on a table", but not "a parked car").
module: any_passive
parse: true
lexicons: { not_passive: patterns, passive_auxiliaries: plain }
