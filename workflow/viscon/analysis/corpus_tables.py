"""Tables 1 and 6 laid out for a reader."""

from pathlib import Path

import polars as pl

from viscon.analysis.display import Grid, Row, count, language_pair, number, with_interval
from viscon.analysis.reading import read_csv
from viscon.core.markup import latex_table, markdown_table
from viscon.core.names import language_name
from viscon.core.outputs import About, source_line
from viscon.core.schemas import MULTILINGUAL

TABLE1_NOTE = "A total counts a picture once for each corpus and language; the study counts it once, as in brackets."
TABLE6_NOTE = (
    "On the images described in all of a collection's languages, with 95% intervals. "
    "Corrected: divided by the geometric mean of the two reliabilities. An empty cell is undefined."
)


def table1_grid(table: pl.DataFrame) -> Grid:
    def cells(row: Row) -> list[str]:
        def counted(what: str) -> str:
            total, distinct = row[f"n_{what}"], row[f"n_distinct_{what}"]
            return count(total) if distinct in (None, total) else f"{count(total)} ({count(distinct)})"

        language = "All" if row["language"] == MULTILINGUAL else language_name(row["language"])
        names = [language, row["corpus"] or "Total", row["collection"] or ""]
        return [*names, counted("images"), counted("captions"), count(row["n_translated"] or None)]

    is_lone_total = pl.col("corpus").is_null() & (pl.len().over("language") == 2)
    header = ["Language", "Corpus", "Pictures", "Images", "Original captions", "Translations"]
    return header, [cells(row) for row in table.filter(~is_lone_total).iter_rows(named=True)]


def agreement_grid(table: pl.DataFrame) -> Grid:
    return ["Pictures", "Languages", "Images", "Pearson r", "Reliabilities", "Corrected r"], [
        [
            row["collection"],
            language_pair(row["language_a"], row["language_b"]),
            count(row["n_images"]),
            with_interval(row["r"], row["ci_low"], row["ci_high"]),
            " / ".join(number(row[f"reliability_{side}"]) or "none" for side in "ab"),
            with_interval(row["r_corrected"], row["corrected_ci_low"], row["corrected_ci_high"]),
        ]
        for row in table.iter_rows(named=True)
    ]


def lay_out_table1(table: Path, md: Path, tex: Path, about: About) -> None:
    _write("Table 1. The corpora.", table1_grid(read_csv(table)), [TABLE1_NOTE, source_line(about)], md, tex)


def lay_out_table6(table: Path, md: Path, tex: Path, about: About) -> None:
    grid = agreement_grid(read_csv(table))
    note = TABLE6_NOTE if grid[1] else "No collection has numerals labelled in two languages."
    _write("Table 6. Correlation of P(num) between languages.", grid, [note, source_line(about)], md, tex)


def _write(title: str, grid: Grid, notes: list[str], md: Path, tex: Path) -> None:
    md.write_text(markdown_table(title, *grid, notes), encoding="utf-8")
    tex.write_text(latex_table(title, *grid, notes), encoding="utf-8")
