channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - polars=1.44.2
  - pyyaml=6.0.3
  - pillow=12.3.0
  - scipy=1.17.1
  - scikit-learn=1.9.1
  - matplotlib-base=3.11.2
  - jinja2=3.1.6
  - font-ttf-noto-cjk=2.004
  - pip=26.2.1
  - pip:
      - pi-heif==1.4.0 # HEIC
      - pillow-avif-plugin==1.6.0 # the pillow of conda-forge lacks AVIF
