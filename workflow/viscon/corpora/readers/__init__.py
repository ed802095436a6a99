"""A reader per layout. resources/formats.yaml registers each, and its `read(files, options)` yields the records."""
