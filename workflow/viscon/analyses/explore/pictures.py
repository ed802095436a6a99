"""Which pictures the explorer shows, and their thumbnails."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from viscon.domain.folds import PICTURE_KEY
from viscon.domain.hashing import stable_hash
from viscon.io.pictures import open_indexed
from viscon.io.schemas import CAPTIONS, DROPPED, PICTURE, PICTURES
from viscon.io.store import Table

# path and digest are null in a collection without picture files. n_images counts those that it is a sample of.
SHOWN = Table("explored", 1, {**dict.fromkeys([*PICTURE, "path", "digest"], pl.String), "n_images": pl.Int64})
THUMBNAIL = pl.col("digest").str.head(16) + ".jpg"
_SIZE = (280, 280)


def choose_pictures(
    captions: Path,
    indexes: list[Path],
    dropped: list[Path],
    pictured: list[str],
    seed: int,
    max_pictures: int,
    max_captions: int,
    out: Path,
) -> None:
    """Of the collections in `pictured`, only pictures that the study could use. A sample does not depend on labels."""
    files = (
        PICTURES.scan(indexes).filter(pl.col("problem").is_null()).join(DROPPED.scan(dropped), on=PICTURE, how="anti")
    )
    described = CAPTIONS.scan(captions).group_by(PICTURE).len().join(files, on=PICTURE, how="left")
    pictures = described.filter(pl.col("path").is_not_null() | ~pl.col("collection").is_in(pictured)).collect()
    lots = stable_hash(pictures.select(PICTURE_KEY).to_series().to_list(), f"explore {seed}")
    drawn = pictures.with_columns(lot=lots, n_images=pl.len()).sort("lot").head(max_pictures)
    fitting = drawn.filter((pl.col("len").cum_sum() <= max_captions) | (pl.int_range(pl.len()) == 0))
    SHOWN.write(fitting.sort(PICTURE), out)


def write_thumbnails(pictures: Path, out: Path, threads: int) -> None:
    """They are named by content, so no id of the user's becomes a path."""

    def write(path: str, digest: str, name: str) -> None:
        picture = open_indexed(path, digest)
        picture.thumbnail(_SIZE)
        picture.save(out / name, quality=75)

    out.mkdir()
    files = SHOWN.read(pictures).drop_nulls("path").unique("digest").select("path", "digest", name=THUMBNAIL)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(write, *files.get_columns()))
