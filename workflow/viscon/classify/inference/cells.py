"""A fitted cell: its predictions, and the way to its features."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.core.features import read_features
from viscon.core.folds import with_groups
from viscon.core.schemas import GROUPS, PREDICTIONS

Vectors = npt.NDArray[np.float32]
Embedding = Callable[[pl.DataFrame], Vectors]  # the vectors of some pictures


class CellFiles(TypedDict):
    encoder: str
    language: str
    property: str
    predictions: str
    features: list[str]
    groups: str


class Cell(NamedTuple):
    names: dict[str, str]  # language, encoder and property
    predictions: pl.DataFrame  # with each picture's group
    embedding: Embedding


def read_cell(files: CellFiles) -> Cell:
    names = {"language": files["language"], "encoder": files["encoder"], "property": files["property"]}
    shards = [Path(shard) for shard in files["features"]]
    predictions = with_groups(PREDICTIONS.read(Path(files["predictions"])), GROUPS.read(Path(files["groups"])))
    return Cell(names, predictions, lambda rows: read_features(shards, rows))
