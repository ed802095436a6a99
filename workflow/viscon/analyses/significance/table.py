import polars as pl

from viscon.classify.parts import ACCURACY, CELL, statistic
from viscon.report.names import language_name
from viscon.report.tables import Grid
from viscon.report.wording import Row, brief, count, number, points

_TEST = {
    **dict.fromkeys(["n_permuted", "n_permutations", "n_as_good"], pl.Int64),
    "same_as": pl.String,  # the language whose test a multilingual cell repeats
}
TESTS = statistic("permutations", CELL, "p_value p_adjusted", _TEST, version=2)
TABLE = statistic("significance", CELL, f"{ACCURACY} auc p_value p_adjusted", _TEST)

_HEADER = ["Language", "Encoder", "Property", "Images", "Accuracy (95% interval)", "AUC", "p", "Corrected p"]


def lay_out(table: pl.DataFrame) -> list[Grid]:
    has_notes = table.drop_nulls("accuracy")["note"].is_not_null().any()
    rows = [
        [
            *(language_name(row["language"]), row["encoder"], row["property"], count(row["n_images"])),
            points(row, "accuracy") or brief(row["note"]),
            *(number(row["auc"]), _p(row, "p_value"), _p(row, "p_adjusted")),
            *[(row["accuracy"] is not None and row["note"]) or ""] * has_notes,
        ]
        for row in table.iter_rows(named=True)
    ]
    return [Grid(_HEADER + ["Note"] * has_notes, rows)]


def _p(row: Row, column: str) -> str:
    """An unbeaten test only bounds its p-value."""
    return ("≤ " if row["n_as_good"] == 0 else "") + number(row[column], 4 if 0 < (row[column] or 0) < 0.001 else 3)
