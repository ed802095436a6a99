"""The tables of the classifier's statistics, which jobs write in parts."""

import importlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from viscon.io.outputs import About
from viscon.io.store import Table
from viscon.report.tables import TableFiles, write_table
from viscon.report.wording import Row

CELL = "language encoder property"
ACCURACY = "accuracy ci_low ci_high"
DIFFERENCE = "difference difference_ci_low difference_ci_high"


def statistic(name: str, keys: str, numbers: str, others: Mapping[str, Any] = {}, version: int = 1) -> Table:
    """Columns of text and of numbers, each given as names with spaces between, then any others, n_images and note."""
    columns = {**dict.fromkeys(keys.split(), pl.String), **dict.fromkeys(numbers.split(), pl.Float64), **others}
    return Table(name, version, {**columns, "n_images": pl.Int64, "note": pl.String})


def frame_of(table: Table, rows: Iterable[Row]) -> pl.DataFrame:
    """A table from rows that leave out their empty columns."""
    return table.frame(dict.fromkeys(table.columns) | row for row in rows)


def write_part(table: Table, rows: Iterable[Row], out: Path) -> None:
    table.write(frame_of(table, rows), out)


def join_parts(parts: list[Path], module: str, out: TableFiles, about: About) -> None:
    """`module` has their TABLE."""
    write_table(importlib.import_module(module).TABLE.read(parts), out, about)
