"""A fitted cell: its predictions, and the way to its features."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.domain.cell import Cell
from viscon.domain.folds import with_groups
from viscon.io.features import read_features
from viscon.io.schemas import GROUPS, PICTURE, PREDICTIONS

Vectors = npt.NDArray[np.float32]
Embedding = Callable[[pl.DataFrame], Vectors]  # the vectors of some pictures


class CellFiles(TypedDict):
    predictions: Mapping[str, Path]  # by the cell's key
    features: Mapping[str, list[Path]]  # by encoder
    groups: Path


class FittedCell(NamedTuple):
    names: dict[str, str]  # language, encoder and property
    predictions: pl.DataFrame  # with each picture's group
    embedding: Embedding


def read_cells(files: CellFiles) -> list[FittedCell]:
    groups = GROUPS.read(files["groups"])
    return [
        FittedCell(
            Cell.of(key)._asdict(),
            with_groups(PREDICTIONS.read(path), groups),
            partial(read_features, files["features"][Cell.of(key).encoder]),
        )
        for key, path in files["predictions"].items()
    ]


def with_decisions(sample: pl.DataFrame, source: pl.DataFrame) -> pl.DataFrame:
    """The sample, with the decision values that `source` has for its pictures."""
    decisions = source.select(*PICTURE, "decision")
    return sample.drop("decision", strict=False).join(decisions, on=PICTURE, how="left", maintain_order="left")
