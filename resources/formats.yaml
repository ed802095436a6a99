# The layouts of captions and boxes. workflow/viscon/corpora/formats.py explains the keys.
# Of a role's alternatives the first that is there is read; one may be several patterns, with spaces between them.
captions:
  table: &table
    reader: table
    files: { main: ["*.csv *.tsv *.xlsx *.jsonl *.parquet"] }
    is_table: true
  .py: { <<: *table, reader: own_reader, as_is: true } # any Python file of the user's
  flickr8k:
    reader: flickr
    files: { main: [Flickr8k.token.txt, captions.txt, flickr8kenc.caption.txt, dataset_flickr8k.json] }
  flickr30k:
    reader: flickr
    files: { main: [results_20130124.token, results.csv, captions.txt, dataset_flickr30k.json] }
  flickr30k_pt:
    reader: flickr
    files: { main: [captions.txt] }
  multi30k:
    reader: multi30k
    root_level: 3
    files:
      main: ["raw/train.[1-5].de raw/val.[1-5].de raw/test_2016.[1-5].de"]
      pictures: [image_splits/train_images.txt image_splits/val_images.txt image_splits/test_2016_images.txt]
      translated: [task1/raw/train.de task1/raw/val.de task1/raw/test_2016_flickr.de]
      translated_sources: [task1/raw/train.en task1/raw/val.en task1/raw/test_2016_flickr.en]
      translated_pictures: [task1/image_splits/train.txt task1/image_splits/val.txt task1/image_splits/test_2016_flickr.txt]
  flickr8kcn:
    reader: flickr8kcn
    files:
      main: [flickr8kzhc.caption.txt]
      translated: [flickr8kzhmtest.captions.txt]
      translated_sources: [flickr8kenc.caption.txt]
  cococn:
    reader: cococn
    files: { main: [imageid.human-written-caption.txt], translated: [imageid.manually-translated-caption.txt] }
  coco:
    reader: coco
    files:
      main: [captions_train2014.json captions_val2014.json, captions_train2017.json captions_val2017.json, dataset_coco.json]
  yjcaptions:
    reader: coco
    files: { main: [yjcaptions26k_clean.json] }
  stair:
    reader: coco
    files:
      main:
        - stair_captions_v1.2_train.json stair_captions_v1.2_val.json
        - stair_captions_v1.2_train_tokenized.json stair_captions_v1.2_val_tokenized.json
  aic:
    reader: aic
    files: { main: [caption_train_annotations_20170902.json caption_validation_annotations_20170910.json] }
  pascal:
    reader: pascal
    file_per_picture: true
    files: { main: ["2008_[0-9][0-9][0-9][0-9][0-9][0-9]*txt", pascal-sentences.html, index.html, pascal_sentences.json] }
  xm3600:
    reader: xm3600
    files: { main: [captions.jsonl] }
    settings: [languages]

boxes:
  coco:
    reader: coco_boxes
    files: { main: [instances_train2014.json instances_val2014.json, instances_train2017.json instances_val2017.json] }
    beside_captions: [captions_, instances_]
  flickr30k_entities:
    reader: flickr30k_entities
    file_per_picture: true
    files: { main: [Annotations/*.xml], sentences: [Sentences/*.txt] }
