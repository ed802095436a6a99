"""Each neural classifier against the SVM, on the same folds."""

from collections.abc import Iterator
from pathlib import Path

from viscon.classify.inference.cells import Cell, CellFiles, read_cell
from viscon.classify.inference.intervals import accuracy, difference, mean_accuracy
from viscon.classify.inference.tables import Row, write_part
from viscon.classify.mlp import ARCHITECTURES, cross_val_decisions
from viscon.core.folds import too_small, units


def fit_networks(cells: list[CellFiles], seed: int, out: Path) -> None:
    write_part("mlp", (row for files in cells for row in _rows(read_cell(files), seed)), out)


def _rows(cell: Cell, seed: int) -> Iterator[Row]:
    svm = cell.predictions
    rows = [cell.names | shape._asdict() | {"n_images": len(svm), "note": too_small(svm)} for shape in ARCHITECTURES]
    if too_small(svm):
        yield from rows
        return
    groups = units(svm).rank("dense").to_numpy()
    fits = cross_val_decisions(cell.embedding(svm), svm["y"].to_numpy(), svm["fold"].to_numpy(), seed, groups)
    for row, decisions, epochs in zip(rows, *fits, strict=True):
        network = svm.with_columns(decision=decisions)
        row |= accuracy(network).columns("accuracy") | difference(network, svm).columns("difference", "difference_")
        yield row | {"svm_accuracy": mean_accuracy(svm), "epochs": epochs.mean()}
