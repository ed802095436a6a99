"""Fetches and reads corpora into captions and objects."""
