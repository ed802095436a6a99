"""Parts of a sample that keep its folds and its balance."""

import polars as pl

from viscon.core.hashing import stable_hash
from viscon.core.schemas import PICTURE

_STRATUM = ["collection", "fold", "y"]


def subsample(sample: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    """At most `size` images."""
    return sample if len(sample) <= size else disjoint_parts(sample, size, seed, most=1)[0]


def disjoint_parts(sample: pl.DataFrame, size: int, seed: int, most: int | None = None) -> list[pl.DataFrame]:
    """As many samples of `size` images as there are, each with its share of every collection, fold and class."""
    half = size // 2
    # Each stratum is spread evenly from 0 to 1, so that any stretch of that line holds the same mixture.
    position = (pl.col("rank") - 0.5) / pl.len().over(_STRATUM)
    in_line = _ranked(sample, seed).with_columns(position=position).sort("position", *_STRATUM)
    numbered = in_line.with_columns(part=pl.int_range(pl.len()).over("y") // half).drop("position", "rank")
    parts = numbered.filter(pl.len().over("part") == 2 * half).sort("part", *PICTURE)
    return parts.partition_by("part", include_key=False)[:most]


def rebalanced(sample: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Equally many images of both classes in each collection and fold, after some were taken out."""
    above = pl.col("y") > 0
    smaller_class = pl.min_horizontal(above.sum(), (~above).sum()).over("collection", "fold")
    return _ranked(sample, seed).filter(pl.col("rank") <= smaller_class).drop("rank")


def cap_note(used: int, available: int) -> str | None:
    return f"on {used:,} of {available:,} images" if used < available else None


def _ranked(sample: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The sample with each image's place, from 1, in a random order of its stratum."""
    keys = sample.select(pl.concat_str(PICTURE, separator="/")).to_series().to_list()
    drawn = sample.with_columns(rank=pl.Series(stable_hash(keys, f"subsample {seed}")))
    return drawn.with_columns(pl.col("rank").rank("ordinal").over(_STRATUM))
