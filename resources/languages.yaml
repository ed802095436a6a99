# The languages that need no entry in the config, which adds and overrides them under `languages`.
# spacy names a model; stanza names one of the language's packages.
en: { name: English, spacy: en_core_web_md, stanza: default }
de: { name: German, spacy: de_core_news_md, stanza: default }
zh: { name: Chinese, spacy: zh_core_web_md, stanza: default }
ja: { name: Japanese, spacy: ja_core_news_md, stanza: default }
