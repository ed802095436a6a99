channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - polars=1.44.2
  - pyyaml=6.0.3
  - pillow=12.3.0
  - requests=2.34.2
  - openpyxl=3.1.5
