properties:
  inference:
    description: How much refitting the statistics do. See docs/statistics.md.
    type: object
    additionalProperties: false
    default: {}
    properties:
      permutations:
        description: The number of shuffled labellings in a cell's test. The smallest p-value is 1 / (permutations + 1).
        type: integer
        minimum: 19
        default: 199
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
