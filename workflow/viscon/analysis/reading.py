"""Reads back the CSV files of a study."""

from pathlib import Path

import polars as pl

# Columns of names, which stay text although a class may be called 7 and an id may start with 0.
_NAMES = "^(study|corpora|corpus|collection|image_id|caption_id|class_name|note|.*(language|encoder)(_[ab])?|property)$"


def read_csv(path: Path) -> pl.DataFrame:
    """A table of `write_csv`, with its numbers as floats and its text as it was before the guard against formulas."""
    table = pl.read_csv(path, infer_schema=False, glob=False)
    numbers = {
        column.name: converted
        for column in table.select(pl.exclude(_NAMES))
        if (converted := column.cast(pl.Float64, strict=False)).null_count() == column.null_count()
    }
    unguarded = pl.col(pl.String).str.replace(r"^'(\s*[=+\-@]|[\t\r])", "${1}")
    return table.with_columns(**numbers).with_columns(unguarded)
