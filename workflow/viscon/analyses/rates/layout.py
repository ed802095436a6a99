import polars as pl

from viscon.report.names import language_name
from viscon.report.tables import Grid, crossed
from viscon.report.wording import Row, with_interval

_NOTE = "Percentages of captions, or the mean of a count or a number. In brackets, 95% intervals."
MOST_SHOWN = 24  # levels


def lay_out(table: pl.DataFrame) -> list[Grid]:
    grids = []
    for (variable,), rows in table.partition_by("variable", as_dict=True).items():
        levels = rows["level"].unique(maintain_order=True)
        cut = [f"The first {MOST_SHOWN} of {len(levels):,} levels."] if len(levels) > MOST_SHOWN else []
        shown = rows.filter(pl.col("level").is_in(levels.head(MOST_SHOWN).implode()))
        heading = _language_and_level if rows["language"].n_unique() > 1 else level_name
        grids += crossed(shown, _text, heading, title=f"By {variable}", notes=[_NOTE, *cut])
    return grids


def level_name(row: Row, column: str = "level") -> str:
    return language_name(row[column]) if row["variable"] == "language" else str(row[column])


def on_scale(row: Row, value: str) -> str:
    """The row's value with its interval, in percent if the property is binary."""
    numbers = [row[column] for column in (value, "ci_low", "ci_high")]
    if row["scale"] == "binary":
        mean, low, high = (None if number is None else 100 * number for number in numbers)
        return with_interval(mean, low, high, digits=1)
    mean, low, high = numbers
    return with_interval(mean, low, high, digits=3 if abs(mean or 0) < 0.1 else 2)


def _text(row: Row) -> str:
    return on_scale(row, "mean")


def _language_and_level(row: Row) -> str:
    return f"{language_name(row['language'])}, {level_name(row)}"
