"""The account of everything that a study left out."""

from pathlib import Path

import polars as pl

from viscon.core.outputs import About, write_csv
from viscon.core.schemas import DROPPED


def list_dropped(dropped: list[Path], out: Path, about: About) -> None:
    kind = pl.when(pl.col("caption_id").is_null()).then(pl.lit("picture")).otherwise(pl.lit("caption"))
    rows = DROPPED.read(dropped).select(kind.alias("kind"), pl.all())
    write_csv(rows.sort(rows.columns), out, about)
