"""Parts of a sample that keep its folds and its balance."""

import polars as pl

from viscon.classify.sampling import balanced
from viscon.domain.folds import PICTURE_KEY, units
from viscon.domain.hashing import stable_hash
from viscon.io.schemas import PICTURE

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
    return balanced(sample, f"subsample {seed}", within=["collection", "fold"])


def exchangeable(sample: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The sample with its groups trimmed to a few sizes and to one collection each, so that they can swap labels."""
    unit = units(sample)
    if unit.is_unique().all():
        return sample
    in_line = sample.with_columns(unit, lot=_lots(sample, seed)).sort("lot")
    in_line = in_line.filter(pl.col("collection") == pl.col("collection").first().over("unit"))
    trimmed = (
        stratum.filter(pl.int_range(pl.len()).over("unit") < pl.col("size").replace(_shared_sizes(stratum["size"])))
        for stratum in in_line.with_columns(size=pl.len().over("unit")).partition_by("collection", "fold")
    )
    return balanced(pl.concat(trimmed).select(sample.columns).sort(PICTURE), f"subsample {seed}", within=["fold"])


def cap_note(used: int, available: int) -> str | None:
    return f"on {used:,} of {available:,} images" if used < available else None


def _shared_sizes(sizes: pl.Series) -> dict[int, int]:
    """For each size, the one to which it is trimmed. A group keeps more than half of its pictures."""
    left = set(sizes)
    shared: dict[int, int] = {}
    while left:
        alike = {size for size in left if 2 * size > max(left)}
        shared |= dict.fromkeys(alike, min(alike))
        left -= alike
    return shared


def _ranked(sample: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The sample with each image's place, from 1, in a random order of its stratum."""
    return sample.with_columns(rank=_lots(sample, seed)).with_columns(pl.col("rank").rank("ordinal").over(_STRATUM))


def _lots(sample: pl.DataFrame, seed: int) -> pl.Series:
    return pl.Series(stable_hash(sample.select(PICTURE_KEY).to_series().to_list(), f"subsample {seed}"))
