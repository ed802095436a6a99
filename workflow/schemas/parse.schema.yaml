properties:
  parser:
    description: The dependency parser. Stanza is the paper's; spaCy is faster on a CPU and needs no model download.
    enum: [spacy, stanza]
    default: spacy
  languages:
    description: Languages to add, or settings to override for a built-in one, by ISO code.
    type: object
    default: {}
    propertyNames: { pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$" }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        name:
          description: Its name, which a table may have in place of the code.
          type: string
        spacy:
          description: A spaCy model's name, such as fr_core_news_md, or the path (with a slash) of a model's folder.
          type: string
          minLength: 1
        stanza:
          description: A Stanza package's name, such as default, or the path (with a slash) of a Stanza resources folder.
          type: string
          minLength: 1
        lexicons:
          description: A folder of word lists for the language, named as in resources/lexicons/en.
          type: string
          minLength: 1
