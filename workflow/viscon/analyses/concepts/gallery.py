"""The pictures that fit each phrase best and worst."""

from collections.abc import Mapping

import polars as pl

from viscon.domain.cell import MULTILINGUAL
from viscon.domain.folds import units
from viscon.io.schemas import PICTURE
from viscon.report.cases import CASES
from viscon.report.names import language_name
from viscon.report.wording import Row

SHOWN = 3


def extremes(rows: pl.DataFrame, scored: Mapping[str, pl.DataFrame], groups: pl.Series) -> pl.DataFrame:
    """CASES for one property's rows of the table. A group of near-copies shows one picture."""
    parts = [CASES.frame().drop("position")]
    for (phrase,), languages in rows.partition_by("phrase", as_dict=True).items():
        pictures = scored[phrase].with_columns(group=groups)
        ranked = pictures.with_columns(units(pictures)).sort("score", *PICTURE, descending=True)
        highest = ranked.filter(pl.col("unit").is_first_distinct()).head(SHOWN)
        lowest = ranked.filter(pl.col("unit").is_last_distinct()).tail(SHOWN)
        for end, shown in (("Fits best", highest), ("Fits worst", lowest)):
            title = pl.lit(f"“{phrase}”: {_finding(languages.rows(named=True))}")
            parts.append(shown.select(*PICTURE, group=title, n_images=pl.lit(2 * SHOWN, pl.Int64), remark=pl.lit(end)))
    return pl.concat(parts, how="diagonal").with_row_index("position", offset=1)


def _finding(rows: list[Row]) -> str:
    confirmed = [row for row in rows if row["confirmed"]]
    findings = []
    for direction, sign in (("higher", 1), ("lower", -1)):
        if languages := [row["language"] for row in confirmed if row["effect"] * sign > 0]:
            names = ", ".join(language_name(code) for code in languages if code != MULTILINGUAL)
            where = "every language" if rows[0]["every_language"] else names or "all languages together"
            findings.append(f"a {direction} P in {where}")
    return f"goes with {' and '.join(findings)}" if findings else "not confirmed"
