# Every config key of release 4483a06, in each of its forms. It is validated, never run.
study: every-key_1
data_dir: data
seed: 1
device: cuda
snapshot: kept
corpora:
  - { name: flickr8k }
  - { name: other, format: coco, path: [a.json, b.json], language: de, collection: coco }
  - { name: read, format: my_reader.py, path: descriptions.txt, columns: { caption: [first, second] } }
  - name: mine
    format: table
    path: captions.xlsx
    languages: [en, fr]
    translated: [fr]
    columns: { image_id: picture, caption: text, language: tongue, origin: kind, source_caption: source }
    encoding: cp1252
    delimiter: ":"
    quoted: false
    sheet: Captions
    synthetic: true
    shards: 2
images:
  - { collection: flickr }
  - { collection: coco, path: [train, val.zip] }
  - { collection: mine, path: pictures, allow_missing: true, max_missing: 0.5, shards: 3 }
objects:
  - { name: flickr30k_entities }
  - { name: coco, path: [a.json, b.json] }
  - { name: mine, path: instances.json, format: coco, collection: mine }
downloads:
  coco_val2014:
    url: https://mirror.example.org/coco/val2014.zip
    sha256: abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789
parser: stanza
languages:
  fr: { name: French, spacy: fr_core_news_md, stanza: default, lexicons: lexicons/fr }
properties:
  - num
  - neg
  - pass
  - tran
  - verb
  - quant
  - colour
  - spatial
  - name: weather
    description: The caption mentions the weather.
    words: { en: [rain*, "!rainbow*"], de: weather_de.txt }
  - { name: progressive, regex: { en: '\b(is|are) \w+ing\b' } }
  - { name: adjective, dependency: { deprel: amod, head: { upos: NOUN } } }
  - { name: long, python: long.py, parse: true, options: { words: 12 }, languages: [en, de] }
skip_properties: { ja: [neg, pass] }
literal_rules: true
gold:
  - { name: mine, path: my_labels.tsv, format: table }
  - { name: ewt, path: en_ewt-ud-dev.conllu.gz, format: conllu, language: en }
  - { name: negations, path: flickr30k_negations.tsv, format: miltenburg }
  - { name: numbers, path: German.json, format: recognizers, language: de }
sheets: { folder: validation/round2, size: 20, draw: 2 }
encoders:
  - none
  - imagenet
  - clip
  - imagenet_a1
  - { name: moco, path: moco_v2_800ep_pretrain.pth.tar }
  - { name: dinov2, hf: facebook/dinov2-small }
  - { name: resnet18, timm: resnet18.a1_in1k }
  - { name: mine, path: models/mine }
cut: global
table5_encoders: [moco]
svm: { engine: sklearn, memory_mb: 100, gpu_from: 0 }
inference: { permutations: 19, permutation_images: 100, draws: 2, max_images: 100 }
figure3: { properties: [num, verb], min_instances: 1, min_images: 1 }
figure4: { properties: [num], min_images: 1 }
