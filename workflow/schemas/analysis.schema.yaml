properties:
  figure3:
    description: Figure 3, P by object class, for every collection with boxes.
    type: object
    default: {}
    additionalProperties: false
    properties:
      properties:
        description: The built-in properties to draw. Your own are always drawn.
        type: array
        items: { type: string }
        minItems: 1
        uniqueItems: true
        default: [num]
      min_instances:
        description: An image counts for a class if it has this many boxes of it.
        type: integer
        minimum: 1
        default: 2
      min_images:
        description: A class with fewer images is left out.
        type: integer
        minimum: 1
        default: 20
  figure4:
    description: Figure 4, P by the number of boxes, for every collection with boxes.
    type: object
    default: {}
    additionalProperties: false
    properties:
      properties:
        description: The built-in properties to draw. Your own are always drawn.
        type: array
        items: { type: string }
        minItems: 1
        uniqueItems: true
        default: [num, quant]
      min_images:
        description: A number of boxes that fewer images have is left out.
        type: integer
        minimum: 1
        default: 100
