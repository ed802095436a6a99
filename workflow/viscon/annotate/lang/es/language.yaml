name: Spanish
order: 7
spacy: es_core_news_md
licence: GNU GPL 3.0
stanza: default
