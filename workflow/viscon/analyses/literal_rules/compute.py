"""Counts the labels on which the paper's literal rules and the default ones differ."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from viscon.io.outputs import About
from viscon.io.schemas import LABELS
from viscon.report.tables import TableFiles, write_table

_COLUMNS = {
    **dict.fromkeys(["corpus", "language", "property"], pl.String),
    **dict.fromkeys(["n_captions", "n_yes", "n_yes_literal", "n_only_default", "n_only_literal", "n_differ"], pl.Int64),
}


def count_differences(labels: Mapping[str, Mapping[str, Path]], out: TableFiles, about: About) -> None:
    """`labels` has, for each "CORPUS LANGUAGE PROPERTY", the `default` and the `literal` ones."""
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
    for names, files in labels.items():
        both = LABELS.scan(files["default"]).join(LABELS.scan(files["literal"]), on="caption_id", suffix="_literal")
        rows.append((*names.split(), *both.select(**counts).collect().row(0)))
    write_table(pl.DataFrame(rows, schema=_COLUMNS, orient="row"), out, about)
