# The quickest real study in four languages: Crossmodal-3600. All of it downloads by itself, with no form to fill in.
#   viscon run --cores 8 --configfile config/xm3600.yaml
study: xm3600
corpora:
  - { name: xm3600, languages: [en, de, zh, ja] }
images:
  - { collection: xm3600 }
properties: [num, neg, pass, tran, verb]
encoders: [none, imagenet_a1]
parser: spacy
