"""Stored features: per shard a float32 .npy matrix, and the ids of its rows in a .parquet file of the same name."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.core.errors import UserError
from viscon.core.schemas import FEATURE_IDS, PICTURE


def read_features(shards: Sequence[Path], pictures: pl.DataFrame) -> npt.NDArray[np.float32]:
    """The vector of each (collection, image_id) row of `pictures`, in that order. Only those rows are read."""
    wanted = pictures.select(PICTURE).with_row_index("target")
    vectors: npt.NDArray[np.float32] | None = None
    found = np.zeros(len(wanted), dtype=bool)
    for shard in shards:
        ids = FEATURE_IDS.read(shard.with_suffix(".parquet"))
        matrix = np.load(shard, mmap_mode="r")
        if len(matrix) != len(ids):
            raise UserError(f"{shard} has {len(matrix)} rows for {len(ids)} ids. Delete it and run again.")
        rows = ids.with_row_index("source").join(wanted, on=PICTURE).sort("source")
        if rows.is_empty():
            continue
        if vectors is None:
            vectors = np.empty((len(wanted), matrix.shape[1]), dtype=np.float32)
        targets = rows["target"].to_numpy()
        vectors[targets] = matrix[rows["source"].to_numpy()]
        found[targets] = True
    if not found.all():
        _, collection, image_id = wanted.row(int(np.argmin(found)))
        raise UserError(
            f"{(~found).sum()} pictures, such as {collection}/{image_id}, have no features in "
            f"{', '.join(sorted({str(shard.parent) for shard in shards}))}. Run the target `rescan`, then this one."
        )
    return np.empty((0, 0), dtype=np.float32) if vectors is None else vectors
