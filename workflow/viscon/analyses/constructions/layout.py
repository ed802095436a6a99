import polars as pl

from viscon.report.names import language_name
from viscon.report.tables import Grid, crossed
from viscon.report.wording import INTERVALS, Row, count, number, with_interval

_SHOWN = 10
_HEADER = ["Pattern", "r", "Reliability", "Captions", "Example"]


def lay_out(table: pl.DataFrame) -> list[Grid]:
    grids = []
    if not (high := table.filter("high_everywhere")).is_empty():
        grids += crossed(
            high.sort(pl.col("r").min().over("shared_pattern"), descending=True, maintain_order=True),
            lambda row: f"{number(row['r'])} (rank {row['rank']})",
            lambda row: row["shared_pattern"],
            lambda row: language_name(row["language"]),
            title="High in every language",
            notes=["The r of patterns that are confirmed, and in the top quarter, in each language."],
        )
    for (language,), rows in table.group_by("language", maintain_order=True):
        confirmed = rows.filter("confirmed")
        note = f"{len(confirmed)} of {len(rows)} patterns are confirmed, on {count(rows['n_images'][0])} pictures."
        shown = list(map(_cells, confirmed.head(_SHOWN).iter_rows(named=True)))
        notes = [f"{note} {INTERVALS}" if shown else note]
        grids.append(Grid(_HEADER, shown or [["None", "", "", "", ""]], notes, language_name(language)))
    return grids


def _cells(row: Row) -> list[str]:
    r = with_interval(row["r"], row["ci_low"], row["ci_high"])
    return [row["pattern"], r, number(row["reliability"]), count(row["n_captions"]), row["example"]]
