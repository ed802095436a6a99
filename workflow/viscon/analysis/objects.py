"""P against what the boxes say is in the picture: the data of Figures 3 and 4."""

from pathlib import Path

import numpy as np
import polars as pl

from viscon.analysis.intervals import mean_with_interval, resampled_sums
from viscon.core.outputs import About, write_csv
from viscon.core.schemas import MULTILINGUAL, OBJECTS, PICTURE, SHARES

_PANEL = ["property", "collection", "language"]
_CURVE = [*_PANEL, "counted"]
_PEAK = ["peak", "peak_low", "peak_high"]


def class_means(shares: pl.LazyFrame, boxes: pl.LazyFrame, min_instances: int, min_images: int) -> pl.DataFrame:
    """Mean P over the images with `min_instances` or more of a class. Rank 1 is the highest."""
    return (
        _class_counts(boxes)
        .filter(pl.col("instances") >= min_instances)
        .join(shares, on=PICTURE)
        .group_by(*_PANEL, "class_name")
        .agg(mean_with_interval())
        .filter(pl.col("n_images") >= min_images)
        .sort(*_PANEL, "mean_p", "class_name", descending=[False, False, False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over(_PANEL))
        .collect()
    )


def count_curves(shares: pl.LazyFrame, boxes: pl.LazyFrame, min_images: int, seed: int) -> pl.DataFrame:
    """Mean P by the number k of boxes, of all classes and of the most numerous one, and each curve's peak."""
    counts = (
        _class_counts(boxes)
        .group_by(PICTURE)
        .agg(all=pl.col("instances").sum(), largest_class=pl.col("instances").max())
        .unpivot(index=PICTURE, variable_name="counted", value_name="k")
    )
    images = (
        counts.join(shares, on=PICTURE)
        .select(*_CURVE, "k", "p", "n_eligible")
        .filter(pl.len().over(*_CURVE, "k") >= min_images)
        .collect()
    )
    peaks = pl.DataFrame(
        [(*curve, *peak_position(rows, seed)) for curve, rows in images.group_by(_CURVE)],
        schema={**dict.fromkeys(_CURVE, pl.String), **dict.fromkeys(_PEAK, pl.Int64)},
        orient="row",
    )
    return images.group_by(*_CURVE, "k").agg(mean_with_interval()).join(peaks, on=_CURVE).sort(*_CURVE, "k")


def peak_position(images: pl.DataFrame, seed: int) -> tuple[int | None, int | None, int | None]:
    """The k with the highest mean P, and the range that holds it in 95% of resamples of the images of each k."""
    by_k = sorted(images.partition_by("k", as_dict=True).items(), key=lambda item: item[0])
    ks = np.array([k for (k,), _ in by_k])
    totals = [resampled_sums(rows, {"p": pl.col("p")}, [seed, k])["p"] / len(rows) for (k,), rows in by_k]
    means = np.round(np.column_stack(totals), 10)
    if np.ptp(means[0]) == 0:  # a single point or a flat line
        return None, None, None
    first, last = ks[means.argmax(axis=1)], ks[::-1][means[:, ::-1].argmax(axis=1)]  # ties widen the range
    low, high = np.quantile(first[1:], 0.025, method="lower"), np.quantile(last[1:], 0.975, method="higher")
    return int(first[0]), int(min(low, first[0])), int(max(high, last[0]))


def _class_counts(boxes: pl.LazyFrame) -> pl.LazyFrame:
    return boxes.group_by(*PICTURE, "class_name").len("instances")


def _monolingual(shares: Path, name: str) -> pl.LazyFrame:
    return SHARES.scan(shares).filter(pl.col("language") != MULTILINGUAL).with_columns(property=pl.lit(name))


def write_figure3(
    shares: list[Path],
    objects: list[Path],
    out: Path,
    properties: list[str],
    min_instances: int,
    min_images: int,
    about: About,
) -> None:
    tables = [
        class_means(_monolingual(path, name), OBJECTS.scan(objects), min_instances, min_images)
        for name, path in zip(properties, shares, strict=True)
    ]
    write_csv(pl.concat(tables), out, about)


def write_figure4(
    shares: list[Path], objects: list[Path], out: Path, properties: list[str], min_images: int, seed: int, about: About
) -> None:
    tables = [
        count_curves(_monolingual(path, name), OBJECTS.scan(objects), min_images, seed)
        for name, path in zip(properties, shares, strict=True)
    ]
    write_csv(pl.concat(tables), out, about)
