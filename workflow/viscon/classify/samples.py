"""Steps that draw a cell's sample, and count the samples of all cells."""

from pathlib import Path

import polars as pl

from viscon.classify.sampling import draw_sample, usable
from viscon.io.schemas import GROUPS, SAMPLE, SHARES


def write_sample(
    shares: Path,
    indexes: list[Path],
    dropped: list[Path],
    groups: Path,
    out: Path,
    size: Path,
    language: str,
    seed: int,
    cut: str,
) -> None:
    """`size` repeats the number of rows as text, from which the fit's request for memory and time is made."""
    images = SHARES.scan(shares).filter(pl.col("language") == language).collect()
    sample = draw_sample(usable(images, indexes, dropped), seed, cut, groups=GROUPS.read(groups))
    SAMPLE.write(sample, out)
    size.write_text(f"{len(sample)}\n")


def count_samples(
    shares: Path,
    indexes: list[Path],
    dropped: list[Path],
    groups: Path,
    out: Path,
    indexed: list[str],
    seed: int,
    cut: str,
) -> None:
    """A property's sample size per language. A collection without pictures counts its captions' images."""
    images, grouped = SHARES.read(shares), GROUPS.read(groups)
    counted = pl.concat([usable(images, indexes, dropped), images.filter(~pl.col("collection").is_in(indexed))])
    sizes = [
        (language, len(draw_sample(part, seed, cut, groups=grouped)))
        for (language,), part in counted.group_by("language")
    ]
    pl.DataFrame(sorted(sizes), schema={"language": pl.String, "n_images": pl.Int64}, orient="row").write_parquet(out)
