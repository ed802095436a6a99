"""significance.csv and encoder_differences.csv, from the kept predictions and the permutation tests."""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from viscon.classify.inference.cells import Cell, CellFiles, read_cell
from viscon.classify.inference.intervals import accuracy, difference
from viscon.classify.inference.tables import TABLES, Row, frame_of
from viscon.core.folds import too_small
from viscon.core.outputs import About, write_csv


def write_significance(cells: list[CellFiles], permutations: Path, about: About, out: Path) -> None:
    tests = TABLES["permutations"].read(permutations)

    def row(cell: Cell) -> Row:
        test = tests.filter(**cell.names).row(0, named=True) | {"n_images": len(cell.predictions)}
        if note := too_small(cell.predictions):
            return test | {"note": note}
        return test | accuracy(cell.predictions).columns("accuracy") | {"auc": _auc(cell.predictions)}

    write_csv(frame_of("significance", (row(read_cell(files)) for files in cells)), out, about)


def write_differences(cells: list[CellFiles], about: About, out: Path) -> None:
    """Each encoder against each that the config lists before it."""
    rows = []
    for earlier, later in combinations(cells, 2):
        if (earlier["language"], earlier["property"]) == (later["language"], later["property"]):
            a, b = read_cell(later).predictions, read_cell(earlier).predictions
            row: Row = {"language": later["language"], "property": later["property"], "n_images": len(a)}
            row |= {"encoder_a": later["encoder"], "encoder_b": earlier["encoder"], "note": too_small(a)}
            rows.append(row if row["note"] else row | difference(a, b).columns("difference"))
    write_csv(frame_of("encoder_differences", rows), out, about)


def _auc(predictions: pl.DataFrame) -> float:
    """The mean over folds, since the decision values of different models do not share a scale."""
    return float(np.mean([roc_auc_score(fold["y"], fold["decision"]) for fold in predictions.partition_by("fold")]))
