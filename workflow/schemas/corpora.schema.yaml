properties:
  corpora:
    description: The corpora of captions. Each is a name from the catalogue (docs/corpora.md) or a corpus of your own.
    type: array
    minItems: 1
    items:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name:
          description: A catalogue name, or any other name together with `format` and `path`.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        path:
          description: The caption file, its folder or its archive, or a list of them. Without it, the corpus is downloaded.
          type: [string, array]
          minItems: 1
          items: { type: string }
        format:
          description: "`table` (docs/data.md), the name of a catalogue corpus with the same layout, or a Python file with your own reader."
          type: string
        collection:
          description: The collection of pictures that it describes. By default the catalogue's, or else the corpus's name.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        language:
          description: The language of all its captions, for a file that does not say.
          type: string
        languages:
          description: The languages to study, for a table or xm3600. For a table, by default, every language that viscon has rules for.
          type: array
          minItems: 1
          items: { type: string }
        translated:
          description: The languages in which a table also has translated captions.
          type: array
          items: { type: string }
        columns:
          description: A table's own header names, where they are not among the usual ones.
          type: object
          additionalProperties: false
          default: {}
          properties:
            image_id:
              description: The column of picture ids or file names.
              type: string
            caption:
              description: The column of captions, or a list of such columns.
              type: [string, array]
              minItems: 1
              items: { type: string }
            language:
              description: The column of languages.
              type: string
            origin:
              description: The column that says `original` or `translated`.
              type: string
            source_caption:
              description: The column with the text that was translated.
              type: string
            scene:
              description: A column whose value variants of one stimulus share. Such pictures are kept in one fold.
              type: string
        encoding:
          description: The encoding of a text file that is neither UTF-8 nor UTF-16, such as `cp1252`, `gb18030` or `cp932`.
          type: string
        delimiter:
          description: The character between a table's columns. By default it is found from the header.
          type: string
          minLength: 1
          maxLength: 1
        quoted:
          description: Whether quotation marks enclose a table's cells (true) or are always part of the text (false). By default it is found from the file.
          type: boolean
        sheet:
          description: The sheet to read, for a workbook that has captions on several.
          type: string
        synthetic:
          description: Marks every output of the study as made from synthetic data.
          type: boolean
        shards:
          description: The number of parsing jobs per language. By default one per 50,000 captions.
          type: integer
          minimum: 1
          maximum: 1000
  images:
    description: The pictures of each collection. Targets that need only captions work without them.
    type: array
    default: []
    items:
      type: object
      required: [collection]
      additionalProperties: false
      properties:
        collection:
          description: The collection, as the corpora name it.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        path:
          description: A folder (searched with its subfolders) or an archive, or a list of them. Without it, the pictures are downloaded.
          type: [string, array]
          minItems: 1
          items: { type: string }
        allow_missing:
          description: Go on however many captioned pictures are missing or unusable.
          type: boolean
          default: false
        max_missing:
          description: The share of captioned pictures that may be missing or unusable before the run stops.
          type: number
          minimum: 0
          maximum: 1
          default: 0.01
        shards:
          description: The number of embedding jobs per encoder. By default one per 8,000 pictures.
          type: integer
          minimum: 1
          maximum: 1000
  objects:
    description: Boxes and their classes, for Figures 3 and 4. Those of the corpus `coco` are found without an entry.
    type: array
    default: []
    items:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name:
          description: "`coco`, `flickr30k_entities`, or any other name together with `path` and `collection`."
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        path:
          description: The file, its folder or its archive, or a list of them. Without it, the boxes are downloaded.
          type: [string, array]
          minItems: 1
          items: { type: string }
        format:
          description: "`coco` (an instances file; the default for your own boxes) or `flickr30k_entities`."
          type: string
        collection:
          description: The collection of pictures that the boxes belong to.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
  downloads:
    description: Other addresses for downloads, by the names in resources/catalogue.yaml and resources/weights.yaml.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        url:
          description: The http or https address of a mirror.
          type: string
        sha256:
          description: The checksum to expect in place of the catalogue's.
          type: string
