import polars as pl

from viscon.analyses.rates.layout import level_name, on_scale
from viscon.report.names import language_name
from viscon.report.tables import Grid
from viscon.report.wording import Row, brief, count, number, with_interval

_HEADER = ["Language", "Property", "A", "B", "A less B", "Correlation", "One person in A / B", "Pictures"]
_NOTE = "Differences are in percentage points, or in the unit of a count or a number. In brackets, 95% intervals."


def lay_out(table: pl.DataFrame) -> list[Grid]:
    return [
        Grid(_HEADER, list(map(_cells, rows.iter_rows(named=True))), [_NOTE], f"By {variable}")
        for (variable,), rows in table.partition_by("variable", as_dict=True).items()
    ]


def _cells(row: Row) -> list[str]:
    return [
        language_name(row["language"]),
        row["property"],
        *(level_name(row, side) if row[side] else "" for side in ("level_a", "level_b")),
        on_scale(row, "difference") or brief(row["note"]),
        with_interval(row["r"], row["r_ci_low"], row["r_ci_high"]),
        " / ".join(number(row[side]) or "none" for side in ("r_one_a", "r_one_b")) if row["n_images"] else "",
        count(row["n_images"]),
    ]
