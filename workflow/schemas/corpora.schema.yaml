properties:
  corpora: {type: array}
  images: {type: array, default: []}
