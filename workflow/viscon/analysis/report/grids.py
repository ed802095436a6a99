"""The study's tidy tables, laid out for the page."""

from collections.abc import Callable, Iterator

import polars as pl

from viscon.analysis.corpus_tables import agreement_grid
from viscon.analysis.display import Grid, Row, count, number, with_interval
from viscon.core.names import language_name

_ITEMS = {
    "numerals_always": "A numeral in every caption",
    "numerals_disagree": "The languages differ on the number",
    "ineligible": "Ineligible captions",
}
_QUANTITIES = {
    "n_images": "images",
    "n_captions": "captions",
    "mean_p": "mean P",
    "percent_of_captions": "%",
    "english_higher_of_10": "cases of 10 that are closer to English",
}


def by_property(table: pl.DataFrame, text: Callable[[Row], str], rows: tuple[str, ...] = ("language",)) -> Grid:
    """A column per property. A cell without a value shows the start of its note."""
    names = table["property"].unique(maintain_order=True).to_list()
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in table.iter_rows(named=True):
        key = tuple(language_name(row[name]) if name == "language" else row[name] for name in rows)
        lines.setdefault(key, {})[row["property"]] = text(row) or (row.get("note") or "").partition(":")[0]
    header = [*(name.capitalize() for name in rows), *names]
    return header, [[*key, *(cells.get(name, "") for name in names)] for key, cells in lines.items()]


def mean_shares(table: pl.DataFrame) -> Grid:
    return by_property(table, lambda r: "" if r["mean_p"] is None else f"{r['mean_p']:#.2g} ({count(r['n_images'])})")


def sample_sizes(table: pl.DataFrame) -> Grid:
    return by_property(table, lambda row: count(row["n_images"]))


def accuracies(table: pl.DataFrame) -> Grid:
    def text(row: Row) -> str:
        return "" if row["accuracy"] is None else f"{row['accuracy']:.1f} ± {row['std']:.1f}"

    return by_property(table, text, ("language", "encoder"))


def reliabilities(table: pl.DataFrame) -> Grid:
    return by_property(table, lambda row: with_interval(row["reliability"], row["ci_low"], row["ci_high"]))


def agreements(table: pl.DataFrame) -> Grid:
    header, rows = agreement_grid(table)
    return ["Property", *header], [[name, *row] for name, row in zip(table["property"], rows, strict=True)]


def dropped(table: pl.DataFrame) -> Grid:
    # A reason may end in a detail of its one picture: the file that it copies, or the decoder's message.
    reason = pl.col("reason").str.replace(r" \(.*", "").str.replace(r"(identical to) .*", "${1} another")
    counts = table.group_by("corpus", reason, "kind").len().sort("corpus", "reason", "kind")
    return ["Corpus", "Reason", "Dropped"], [
        [corpus, why, f"{n:,} {kind}{'s' * (n != 1)}"] for corpus, why, kind, n in counts.rows()
    ]


def comparisons(table: pl.DataFrame) -> Iterator[tuple[str, Grid]]:
    """For each table or figure of the paper, the values that the study has too."""
    header = ["Value", "Paper", "This study", "Difference", "What differs"]
    for (item,), rows in table.drop_nulls("ours").partition_by("item", as_dict=True).items():
        title = _ITEMS.get(item) or item.replace("table", "Table ").replace("figure", "Figure ")
        yield title, (header, [_comparison_row(row) for row in rows.iter_rows(named=True)])


def _comparison_row(row: Row) -> list[str]:
    languages = " / ".join(map(language_name, row["language"].split("/"))) if row["language"] else None
    quantity = _QUANTITIES.get(row["quantity"], row["quantity"])
    names = [row["corpus"] or row["collection"], languages, row["encoder"], row["property"], quantity]
    digits = {"mean_p": 4, "r": 2, "accuracy": 1, "percent_of_captions": 1}.get(row["quantity"], 0)
    values = [f"{row['printed']:,.10g}", number(row["ours"], digits), f"{row['difference']:+z,.{digits}f}"]
    return [", ".join(filter(None, names)), *values, row["note"] or ""]
