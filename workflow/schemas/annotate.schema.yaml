properties:
  properties:
    description: >-
      The properties to study: built-in names (num, neg, pass, tran, verb, quant, colour, spatial) and definitions of
      your own (docs/properties.md).
    type: array
    minItems: 1
    default: [num, neg, pass, tran, verb]
    items:
      type: [string, object]
      required: [name]
      additionalProperties: false
      properties:
        name:
          description: The property's name in tables and paths.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        description:
          description: One sentence that says what counts. It is shown in the report and on validation sheets.
          type: string
        words:
          description: Per language, a list of words or the path of a file with one a line.
          type: object
          minProperties: 1
          additionalProperties:
            type: [string, array]
            minItems: 1
            items: { type: string, minLength: 1 }
        regex:
          description: Per language, a Python regular expression, searched for in any case.
          type: object
          minProperties: 1
          additionalProperties: { type: string }
        dependency:
          description: A word of the parse, by its `text`, `lemma`, `upos`, `deprel`, `feats`, `head`, `child` and `no_child`.
          type: object
          minProperties: 1
        python:
          description: A .py file with a function `annotator(context)`.
          type: string
        parse:
          description: Whether the `python` file needs the captions' parses.
          type: boolean
        options:
          description: Any values for the `python` file, which gets them as `context.options`.
          type: object
        languages:
          description: The languages in which the definition holds. Left out, `dependency` and `python` apply to all.
          type: array
          minItems: 1
          items: { type: string }
  skip_properties:
    description: "Per language, the properties to leave out, as in `{ja: [neg, pass]}`."
    type: object
    default: {}
    additionalProperties:
      type: array
      items: { type: string }
  literal_rules:
    description: Follow the paper's rules to the letter, false hits such as 三明治 (sandwich) included.
    type: boolean
    default: false
  gold:
    description: Files of known labels, against which results/annotator_scores.csv scores the annotators.
    type: array
    default: []
    items:
      type: object
      required: [name, path]
      additionalProperties: false
      properties:
        name:
          description: The file's name in the scores.
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
        path:
          description: The file, from `data_dir` if the path is relative.
          type: string
        format:
          description: Its format (docs/languages.md). Left out, it is `conllu` for a file so named, or else `table`.
          enum: [table, conllu, miltenburg, recognizers]
        language:
          description: The language of a `conllu` or `recognizers` file. Of a `table`, the only one to score.
          type: string
  sheets:
    description: The blind sheets on which a native speaker checks the labels.
    type: object
    default: {}
    additionalProperties: false
    properties:
      folder:
        description: Where sheets are written and filled-in ones are looked for. Left out, it is validation/STUDY.
        type: string
        minLength: 1
      size:
        description: The number of captions of each label on a sheet.
        type: integer
        minimum: 1
        default: 50
      draw:
        description: Raise it for fresh sheets. With the same labels and size, no two draws share a caption.
        type: integer
        minimum: 1
        default: 1
