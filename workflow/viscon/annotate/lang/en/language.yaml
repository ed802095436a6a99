name: English
order: 1
spacy: en_core_web_md
stanza: default
properties:
  num: { module: numerals }
  pass: { module: passive }
