"""Counts the labels on which the paper's literal rules and the default ones differ."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from viscon.core.outputs import About, write_csv
from viscon.core.schemas import LABELS

_COLUMNS = {
    **dict.fromkeys(["corpus", "language", "property"], pl.String),
    **dict.fromkeys(["n_captions", "n_yes", "n_yes_literal", "n_only_default", "n_only_literal", "n_differ"], pl.Int64),
}


def count_differences(
    default: Sequence[Path], literal: Sequence[Path], out: Path, cells: Sequence[Mapping[str, str]], about: About
) -> None:
    ours, theirs = pl.col("label"), pl.col("label_literal")
    counts = {
        "n_captions": pl.len(),
        "n_yes": ours.sum(),
        "n_yes_literal": theirs.sum(),
        "n_only_default": (ours & theirs.ne_missing(True)).sum(),
        "n_only_literal": (theirs & ours.ne_missing(True)).sum(),
        "n_differ": ours.ne_missing(theirs).sum(),
    }
    rows = []
    for cell, default_file, literal_file in zip(cells, default, literal, strict=True):
        both = LABELS.scan(default_file).join(LABELS.scan(literal_file), on="caption_id", suffix="_literal")
        rows.append({**cell, **both.select(**counts).collect().row(0, named=True)})
    write_csv(pl.DataFrame(rows, schema=_COLUMNS), out, about)
