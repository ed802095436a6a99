properties:
  encoders:
    description: >-
      The networks that turn pictures into features. An entry is a built-in name (none, imagenet, moco, clip,
      imagenet_a1) or a mapping with a name and one of `path`, `hf` and `timm`. See docs/pictures.md.
    type: array
    minItems: 1
    default: [none, imagenet_a1]
    items:
      type: [string, object]
      pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
      required: [name]
      additionalProperties: false
      properties:
        name:
          description: The encoder's name in the tables.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        path:
          description: For a built-in name, its checkpoint file. Otherwise the folder of a timm or Transformers model.
          type: string
        hf:
          description: A model on the Hugging Face Hub, such as facebook/dinov2-small. Add `@COMMIT` to pin it.
          type: string
        timm:
          description: A pretrained timm model, such as resnet18.a1_in1k.
          type: string
