name: Japanese
order: 4
spacy: ja_core_news_md
licence: CC BY-SA 4.0
stanza: default
font: jp
properties:
  neg: { module: negation, parse: true, lexicons: { not_negation: plain } }
  num: { module: numerals, lexicons: { numerals: values, non_numerals: plain, classifiers: plain } }
  pass: { module: passive }
  tran: { module: transitivity }
  verb: { module: verbal_root }
  pass_any: { module: any_passive }
  tran_plain: { module: true_object, lexicons: { existential_verbs: plain, motion_verbs: plain } }
