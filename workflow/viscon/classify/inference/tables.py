"""The columns of the statistics' tables, and the step that joins a table's parts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from viscon.core.outputs import About, write_csv
from viscon.core.store import Table

Row = dict[str, Any]


def _table(name: str, keys: str, numbers: str, version: int = 1, **others: Any) -> Table:
    columns = {**dict.fromkeys(keys.split(), pl.String), **dict.fromkeys(numbers.split(), pl.Float64), **others}
    return Table(name, version, {**columns, "n_images": pl.Int64, "note": pl.String})


_CELL = "language encoder property"
_ACCURACY = "accuracy ci_low ci_high"
_DIFFERENCE = "difference difference_ci_low difference_ci_high"
_TEST: dict[str, Any] = {
    **dict.fromkeys(["n_permuted", "n_permutations", "n_as_good"], pl.Int64),
    "same_as": pl.String,  # the language whose test a multilingual cell repeats
}

TABLES: Mapping[str, Table] = {
    table.name: table
    for table in (
        _table("permutations", _CELL, "p_value p_adjusted", version=2, **_TEST),
        _table("significance", _CELL, f"{_ACCURACY} auc p_value p_adjusted", **_TEST),
        _table("encoder_differences", "language property encoder_a encoder_b", "difference ci_low ci_high"),
        _table("resampling", _CELL, "accuracy std min max", n_draws=pl.Int64),
        _table(
            "baselines",
            f"{_CELL} baseline",
            f"{_ACCURACY} encoder_accuracy {_DIFFERENCE} gain gain_ci_low gain_ci_high",
            features_add=pl.Boolean,
        ),
        _table("transfer", "property encoder train_language test_language", _ACCURACY),
        _table("learning_curves", _CELL, _ACCURACY),
        _table("mlp", f"{_CELL} activation", f"{_ACCURACY} svm_accuracy {_DIFFERENCE} epochs", hidden_layers=pl.Int64),
    )
}


def frame_of(name: str, rows: Iterable[Row]) -> pl.DataFrame:
    """A table from rows that leave out their empty columns."""
    table = TABLES[name]
    return table.frame(dict.fromkeys(table.columns) | row for row in rows)


def write_part(name: str, rows: Iterable[Row], out: Path) -> None:
    TABLES[name].write(frame_of(name, rows), out)


def join_parts(parts: list[Path], name: str, about: About, out: Path) -> None:
    write_csv(TABLES[name].read(parts), out, about)
