import polars as pl

from viscon.report.names import language_name
from viscon.report.tables import Grid, crossed
from viscon.report.wording import Row, count, language_pair, number, with_interval

_MOST_PAIRS = 15
_HEADER = ["Pictures", "Languages", "Images", "Pearson r", "Reliabilities", "Corrected r"]
_NOTE = (
    "On the images described in all of a collection's languages, with 95% intervals. "
    "Corrected: divided by the geometric mean of the two reliabilities. An empty cell is undefined."
)
_PAGE_NOTE = "On the pictures described in all of a collection's languages. In brackets, 95% intervals."


def table6(table: pl.DataFrame) -> list[Grid]:
    if table.height > _MOST_PAIRS:
        return _matrices(table)
    rows = list(map(_cells, table.iter_rows(named=True)))
    note = _NOTE if rows else "No collection has numerals labelled in two languages."
    return [Grid(_HEADER, rows, [note], "Table 6. Correlation of P(num) between languages.")]


def all_properties(table: pl.DataFrame) -> list[Grid]:
    if table.height > _MOST_PAIRS * table["property"].n_unique():
        return _matrices(table)
    rows = [[row["property"], *_cells(row)] for row in table.iter_rows(named=True)]
    return [Grid(["Property", "Collection", "Languages", "Pictures", *_HEADER[3:]], rows, [_PAGE_NOTE])]


def _matrices(table: pl.DataFrame) -> list[Grid]:
    """With many languages, r alone, for each property and collection."""
    return [
        grid
        for (name, collection), pairs in table.group_by("property", "collection", maintain_order=True)
        for grid in crossed(
            pairs,
            lambda row: number(row["r"]),
            lambda row: language_name(row["language_a"]),
            lambda row: row["language_b"],
            title=f"{name}, {collection}: Pearson r",
            notes=["On the pictures described in all of the collection's languages. The CSV file has the intervals."],
        )
    ]


def _cells(row: Row) -> list[str]:
    return [
        row["collection"],
        language_pair(row["language_a"], row["language_b"]),
        count(row["n_images"]),
        with_interval(row["r"], row["ci_low"], row["ci_high"]),
        " / ".join(number(row[f"reliability_{side}"]) or "none" for side in "ab"),
        with_interval(row["r_corrected"], row["corrected_ci_low"], row["corrected_ci_high"]),
    ]
