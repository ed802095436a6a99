# Flickr8k's photographs in five languages. The Turkish captions are TasvirEt's, as a table of your own (docs/data.md).
#   viscon run --cores 8 results/table5.csv results/table6.csv results/transfer.png \
#     --configfile config/flickr8k-five.yaml --config data_dir=FOLDER
study: flickr8k-five
data_dir: data
corpora:
  - { name: flickr8k, path: flickr8k/Flickr8k.token.txt }
  - { name: multi30k, path: multi30k }
  - { name: flickr8kcn, path: flickr8kcn }
  - { name: flickr30k_pt, path: flickr30k-pt/captions.txt.gz }
  - { name: tasviret, format: table, path: flickr8k-tr/captions.csv, collection: flickr, language: tr }
images:
  # The German and Portuguese captions describe all of Flickr30k, so most of their pictures are not in this folder.
  - { collection: flickr, path: flickr8k/images, allow_missing: true }
properties: [num, neg, pass, tran, verb]
encoders: [imagenet_a1]
parser: spacy
