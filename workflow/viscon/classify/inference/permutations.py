"""The permutation test: does the SVM predict the real labels better than shuffled ones?"""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.classify.inference.cells import Cell, CellFiles, Embedding, read_cell
from viscon.classify.inference.refits import Refitter
from viscon.classify.inference.subsamples import subsample
from viscon.classify.inference.tables import Row, write_part
from viscon.core.folds import too_small


def permute_cells(
    cells: list[CellFiles], refits: dict[str, Any], seed: int, permutations: int, images: int, out: Path, threads: int
) -> None:
    refitter = Refitter(**refits, threads=threads)

    def row(cell: Cell) -> Row:
        sample = subsample(cell.predictions, images, seed)
        if note := too_small(sample):
            return cell.names | {"note": note}
        p = p_value(refitter, cell.embedding, sample, permutations, seed)
        return cell.names | {"p_value": p, "n_permuted": len(sample)}

    write_part("permutations", (row(read_cell(files)) for files in cells), out)


def p_value(refitter: Refitter, embedding: Embedding, sample: pl.DataFrame, permutations: int, seed: int) -> float:
    """The share of labellings, the real one included, that are predicted at least as well as the real one."""
    labels = np.vstack([sample["y"].to_numpy(), shuffled_labels(sample, permutations, seed)])
    correct = (refitter.relabelled(embedding, sample, labels) > 0) == (labels > 0)
    scores = correct.sum(axis=1)
    return float((scores >= scores[0]).mean())


def shuffled_labels(sample: pl.DataFrame, permutations: int, seed: int) -> npt.NDArray[np.int8]:
    """A row for each permutation. Labels move within their collection and fold only, which keeps the design."""
    random = np.random.default_rng(seed)
    labels = np.tile(sample["y"].to_numpy(), (permutations, 1))
    for stratum in sample.with_row_index().sort("collection", "fold", "image_id").partition_by("collection", "fold"):
        rows = stratum["index"].to_numpy()
        labels[:, rows] = random.permuted(labels[:, rows], axis=1)
    return labels
