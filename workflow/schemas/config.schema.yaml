$schema: https://json-schema.org/draft/2020-12/schema
description: The config of a study. Each stage declares its own keys in a file beside this one.
type: object
required: [corpora]
unevaluatedProperties: false
allOf:
  - $ref: corpora.schema.yaml
  - $ref: parse.schema.yaml
  - $ref: annotate.schema.yaml
  - $ref: vision.schema.yaml
  - $ref: classify.schema.yaml
  - $ref: inference.schema.yaml
  - $ref: analysis.schema.yaml
properties:
  study:
    description: The study's name. Its outputs are kept in results/studies/NAME.
    type: string
    pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
    default: study
  data_dir:
    description: The folder from which relative paths of corpora and pictures start.
    type: string
    default: .
  seed:
    description: Decides the folds, the down-sampling and every other random draw.
    type: integer
    minimum: 0
    default: 0
  device:
    description: Where encoders, Stanza and large fits run. `auto` is `cuda` on a cluster or a machine with an NVIDIA GPU.
    enum: [auto, cpu, cuda]
    default: auto
  snapshot:
    description: The folder that the target `snapshot` fills and `changes` compares with. By default, snapshots/STUDY.
    type: string
