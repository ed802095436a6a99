name: French
order: 8
spacy: fr_core_news_md
licence: LGPL-LR
stanza: default
properties:
  num: { module: numerals }
