"""Turns a config into the paths and settings of the rules. Runs in Snakemake's own Python."""
