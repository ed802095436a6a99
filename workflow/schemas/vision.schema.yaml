properties:
  encoders: {type: array, default: [none, imagenet_a1]}
