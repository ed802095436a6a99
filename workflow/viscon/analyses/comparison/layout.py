import polars as pl

from viscon.report.names import language_name
from viscon.report.tables import Grid
from viscon.report.wording import Row, number

_HEADER = ["Value", "Paper", "This study", "Difference", "What differs"]
_ITEMS = {
    "numerals_always": "A numeral in every caption",
    "numerals_disagree": "The languages differ on the number",
    "ineligible": "Ineligible captions",
}
_QUANTITIES = {
    "n_images": "pictures",
    "n_captions": "captions",
    "mean_p": "mean P",
    "percent_of_captions": "%",
    "english_higher_of_10": "cases of 10 that are closer to English",
}


def lay_out(table: pl.DataFrame) -> list[Grid]:
    """For each table or figure of the paper, the values that the study has too."""
    return [
        Grid(
            _HEADER,
            list(map(_cells, rows.iter_rows(named=True))),
            title=_ITEMS.get(item) or item.replace("table", "Table ").replace("figure", "Figure "),
        )
        for (item,), rows in table.drop_nulls("ours").partition_by("item", as_dict=True).items()
    ]


def _cells(row: Row) -> list[str]:
    languages = " / ".join(map(language_name, row["language"].split("/"))) if row["language"] else None
    quantity = _QUANTITIES.get(row["quantity"], row["quantity"])
    names = [row["corpus"] or row["collection"], languages, row["encoder"], row["property"], quantity]
    digits = {"mean_p": 4, "r": 2, "accuracy": 1, "percent_of_captions": 1}.get(row["quantity"], 0)
    values = [f"{row['printed']:,.10g}", number(row["ours"], digits), f"{row['difference']:+z,.{digits}f}"]
    return [", ".join(filter(None, names)), *values, row["note"] or ""]
