"""Parses captions and labels them for properties."""
