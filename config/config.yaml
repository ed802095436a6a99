# The demo: drawn scenes with generated captions. All of it is synthetic; docs/start.md says what is planted in it.
# A config that names its own corpora takes nothing from this file. config/README.md lists every key.
study: demo
corpora:
  - { name: demo }
images:
  - { collection: demo }
properties: [num, neg, pass, tran, verb]
encoders: [none, imagenet_a1]
parser: spacy
figure4:
  min_images: 20
