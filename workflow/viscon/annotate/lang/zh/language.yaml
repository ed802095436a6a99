name: Chinese
order: 3
spacy: zh_core_web_md
licence: MIT
stanza: default
font: sc
properties:
  num: { module: numerals, lexicons: { numerals: values, non_numerals: plain, classifiers: plain } }
  pass: { module: passive, lexicons: { not_passive: plain } }
  tran: { module: transitivity }
  pass_any: { module: any_passive, lexicons: { not_passive: plain } }
  tran_plain: { module: true_object }
