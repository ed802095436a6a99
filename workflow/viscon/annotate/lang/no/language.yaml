name: Norwegian
spacy: nb_core_news_md
licence: MIT
stanza: default
properties:
  num: { module: numerals }
