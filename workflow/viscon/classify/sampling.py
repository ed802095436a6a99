"""From P(image) to a balanced sample in folds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.core.folds import FOLDS, too_small
from viscon.core.hashing import stable_hash
from viscon.core.schemas import PICTURE, PICTURES, SAMPLE

__all__ = ["FOLDS", "cut_point", "draw_sample", "fold_of", "too_small", "usable"]


def usable(shares: pl.DataFrame, index_paths: Sequence[Path]) -> pl.DataFrame:
    """The rows whose picture is in an index, with no problem."""
    pictures = PICTURES.scan(index_paths).filter(pl.col("problem").is_null()).select(PICTURE).collect()
    return shares.join(pictures, on=PICTURE, how="semi")


def fold_of(frame: pl.DataFrame, seed: int) -> pl.Series:
    """Each picture's fold. It rests on the seed and the id alone, so it is the same in every cell."""
    return pl.Series("fold", _picture_hash(frame, f"fold {seed}") % FOLDS, dtype=pl.Int8)


def cut_point(p: npt.NDArray[np.float64]) -> float:
    """The observed value above which the share of images is nearest to half; the lower one on a tie."""
    values, counts = np.unique(p, return_counts=True)
    return float(values[np.argmin(np.abs(2 * np.cumsum(counts) - len(p)))])


def draw_sample(shares: pl.DataFrame, seed: int, cut: str = "collection", draw: int = 0) -> pl.DataFrame:
    """Cut one language's P into two classes, and keep equally many of each in every fold.

    With `cut="collection"` both happen within each collection, so that a classifier gains nothing by telling
    collections apart. The larger class keeps the pictures with the lowest hash, so a label edit moves few rows.
    """
    if shares.is_empty():
        return SAMPLE.frame()
    images = shares.select(*PICTURE, "p").with_columns(
        fold=fold_of(shares, seed), priority=pl.Series(_picture_hash(shares, f"priority {seed} {draw}"))
    )
    strata = images.partition_by("collection") if cut == "collection" else [images]
    return pl.concat(map(_balanced, strata)).select(SAMPLE.columns.keys()).sort(PICTURE)


def _balanced(images: pl.DataFrame) -> pl.DataFrame:
    above = pl.col("p") > cut_point(images["p"].to_numpy())
    smaller_class = pl.min_horizontal(above.sum().over("fold"), (~above).sum().over("fold"))
    return images.with_columns(y=pl.when(above).then(1).otherwise(-1).cast(pl.Int8)).filter(
        pl.col("priority").rank("ordinal").over("fold", "y") <= smaller_class
    )


def _picture_hash(frame: pl.DataFrame, salt: str) -> npt.NDArray[np.uint64]:
    return stable_hash(frame.select(pl.concat_str(PICTURE, separator="/")).to_series().to_list(), salt)
