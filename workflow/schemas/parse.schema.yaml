properties:
  parser: {enum: [spacy, stanza], default: spacy}
