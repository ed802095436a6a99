"""The account of everything that a study left out."""

from pathlib import Path

import polars as pl

from viscon.io.outputs import About
from viscon.io.schemas import DROPPED
from viscon.report.tables import Grid, TableFiles, write_table


def list_dropped(dropped: list[Path], out: TableFiles, about: About) -> None:
    kind = pl.when(pl.col("caption_id").is_null()).then(pl.lit("picture")).otherwise(pl.lit("caption"))
    rows = DROPPED.read(dropped).select(kind.alias("kind"), pl.all())
    write_table(rows.sort(rows.columns), out, about)


def lay_out(table: pl.DataFrame) -> list[Grid]:
    # A reason may end in a detail of its one picture: the file that it copies, or the decoder's message.
    reason = pl.col("reason").str.replace(r" \(.*", "").str.replace(r"(identical to) .*", "${1} another")
    counts = table.group_by("corpus", reason, "kind").len().sort("corpus", "reason", "kind")
    rows = [[corpus, why, f"{n:,} {kind}{'s' * (n != 1)}"] for corpus, why, kind, n in counts.rows()]
    return [Grid(["Corpus", "Reason", "Dropped"], rows)]
