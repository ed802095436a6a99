# Flickr8k's photographs, described in English, German and Chinese.
#   viscon run --cores 8 results/table4.csv --configfile config/flickr8k.yaml --config data_dir=FOLDER
study: flickr8k
data_dir: data
corpora:
  - { name: flickr8k, path: flickr8k/Flickr8k.token.txt }
  - { name: multi30k, path: multi30k }
  - { name: flickr8kcn, path: flickr8kcn }
images:
  # Multi30k describes all of Flickr30k, so three quarters of its pictures are not in this folder.
  - { collection: flickr, path: flickr8k/images, allow_missing: true }
objects: # for Figures 3 and 4 and the object baselines only
  - { name: flickr30k_entities, path: flickr30k_entities }
properties: [num, neg, pass, tran, verb]
encoders: [none, imagenet_a1, imagenet, clip] # the first trained one chooses the pictures to show
parser: spacy
