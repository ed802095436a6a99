"""Samples pictures and cross-validates classifiers on their features."""
