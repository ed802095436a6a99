"""The way from a list of texts to the files that the steps read, and back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from viscon.io.labels import scan_labels
from viscon.io.schemas import CAPTIONS


def write_captions(texts: list[str], language: str, out: str) -> None:
    """A caption's id is its place in the list."""
    given = pl.DataFrame({"caption": texts}, schema={"caption": pl.String}).with_row_index("caption_id")
    others = (pl.lit(None).alias(name) for name in CAPTIONS.columns if name not in given.columns)
    CAPTIONS.write(given.with_columns(others).with_columns(language=pl.lit(language)), Path(out))


def read_labels(file: str) -> list[tuple[Any, list[str]]]:
    labels = scan_labels([Path(file)]).sort(pl.col("caption_id").cast(int)).select("label", "evidence")
    return labels.collect().rows()


def read_parses(file: str, options: Mapping[str, Any]) -> list[list[dict[str, Any]]]:
    from viscon.annotate.tokens import read_trees

    trees = sorted((int(key), tree) for key, tree in read_trees([Path(file)], **options))
    return [[word._asdict() for word in tree] for _, tree in trees]
