"""Draws the CSV files of the analyses. Nothing is computed here."""
