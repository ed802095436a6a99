channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - polars=1.44.2
  - stanza=1.11.1
  - pytorch-cpu=2.13.0
  - pip=26.2.1
  - pip:
      - opencc==1.4.2
