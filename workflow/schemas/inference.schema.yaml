properties:
  inference:
    description: How much refitting the statistics do. See docs/method.md.
    type: object
    additionalProperties: false
    default: {}
    properties:
      permutations:
        description: >-
          The most shuffled labellings in a cell's test, which makes 1 / (permutations + 1) the smallest p-value. By
          default, a test runs until it is decided.
        type: integer
        minimum: 19
      permutation_images:
        description: A larger cell is tested on a balanced subsample of this many images.
        type: integer
        minimum: 100
        default: 2000
      draws:
        description: The number of down-samplings in resampling.csv.
        type: integer
        minimum: 2
        default: 10
      max_images:
        description: Resampling, baselines, transfer and learning curves refit at most this many images of a cell.
        type: integer
        minimum: 100
        default: 20000
