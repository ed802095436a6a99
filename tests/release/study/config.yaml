study: frozen
device: cpu
corpora:
  - name: scenes
    format: table
    path: captions.tsv
    languages: [en, de]
    translated: [de]
    synthetic: true
images:
  - { collection: scenes, path: pictures, shards: 2 }
objects:
  - { name: boxes, collection: scenes, path: instances.json }
properties: [num, pass]
encoders: [none, imagenet_a1]
table5_encoders: [imagenet_a1]
inference: { permutations: 19, draws: 2 }
figure3: { min_images: 2 }
figure4: { properties: [num], min_images: 2 }
gold:
  - { name: mine, path: gold.tsv }
sheets: { size: 4 }
