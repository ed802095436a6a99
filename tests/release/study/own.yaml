study: own
device: cpu
corpora:
  - { name: mine, format: my_reader.py, path: descriptions.txt, languages: [en], synthetic: true }
properties:
  - name: weather
    description: The caption mentions the weather.
    words: { en: weather.txt }
  - name: progressive
    regex: { en: '\b(is|are) \w+ing\b' }
  - name: adjective
    dependency: { deprel: amod, head: { upos: NOUN } }
  - { name: long, python: long.py, parse: true, options: { words: 5 }, languages: [en] }
