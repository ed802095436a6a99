properties:
  cut:
    description: >-
      Where P is cut and the classes are balanced. `global` takes one median for all collections, which lets the
      classifier score by telling them apart.
    enum: [collection, global]
    default: collection
  near_copies:
    description: >-
      Whether to find re-encoded, resized and slightly cropped copies of a picture, and keep them in one fold. Turn it
      off for drawn stimuli that are alike on purpose.
    type: boolean
    default: true
  table5_encoders:
    description: The encoders of the monolingual table. By default, all.
    type: array
    items: { type: string }
    uniqueItems: true
  svm:
    description: How the SVM is solved. None of these changes the model.
    type: object
    additionalProperties: false
    default: {}
    properties:
      engine:
        description: Our solver, or scikit-learn's `SVC`.
        enum: [viscon, sklearn]
        default: viscon
      memory_mb:
        description: The memory of a fit, beside its features (docs/cluster.md).
        type: integer
        minimum: 1
        default: 4000
      gpu_from:
        description: The number of images from which a cell is solved on the GPU, where the device is `cuda`.
        type: integer
        minimum: 0
        default: 20000
