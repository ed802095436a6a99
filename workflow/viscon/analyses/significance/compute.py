"""Each cell's accuracy with its interval, beside its permutation test."""

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from viscon.analyses.significance.table import TABLE, TESTS
from viscon.classify.fitted import CellFiles, FittedCell, read_cells
from viscon.classify.intervals import accuracy
from viscon.classify.parts import frame_of
from viscon.domain.folds import too_small
from viscon.io.outputs import About
from viscon.report.tables import TableFiles, write_table
from viscon.report.wording import Row


def write_significance(cells: CellFiles, permutations: Path, out: TableFiles, about: About) -> None:
    tests = TESTS.read(permutations)

    def row(cell: FittedCell) -> Row:
        test = tests.filter(**cell.names).row(0, named=True) | {"n_images": len(cell.predictions)}
        if note := too_small(cell.predictions):
            return test | {"note": note}
        return test | accuracy(cell.predictions).columns("accuracy") | {"auc": _auc(cell.predictions)}

    write_table(frame_of(TABLE, map(row, read_cells(cells))), out, about)


def _auc(predictions: pl.DataFrame) -> float:
    """The mean over folds, since the decision values of different models do not share a scale."""
    return float(np.mean([roc_auc_score(fold["y"], fold["decision"]) for fold in predictions.partition_by("fold")]))
