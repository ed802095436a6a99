"""Scores the sheets that have come back."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from viscon.annotate.validation import items
from viscon.annotate.validation.metrics import wilson
from viscon.annotate.validation.spreadsheets import LABEL_WORDS, Row, parse_label, read_rows
from viscon.core.errors import UserError
from viscon.core.outputs import About, write_csv

_COLUMNS = ["item", "language", "property", "caption", "label"]
# Excel's plain "CSV" is in the system's code page. The items tell whether a guess gives the captions back.
_LEGACY_ENCODINGS = ("cp1252", "gb18030", "cp932", "cp1251", "cp1250", "mac_roman")
_SHEET = ["sheet", "language", "property"]
_ANSWERS = dict.fromkeys([*_SHEET, "caption", "predicted", "label", "comment"], pl.String)
_SCORES = {
    **dict.fromkeys([*_SHEET, "predicted"], pl.String),
    **dict.fromkeys(["n", "n_unanswered", "n_correct"], pl.Int64),
    **dict.fromkeys(["accuracy", "accuracy_low", "accuracy_high"], pl.Float64),
}


def score_sheets(sheets: Sequence[Path], scores: Path, errors: Path, folder: str, about: About) -> None:
    answers = pl.concat([pl.DataFrame(schema=_ANSWERS), *(read_answers(path, Path(folder)) for path in sheets)])
    answers = answers.filter(pl.col("label").is_not_null().any().over(_SHEET))
    if answers.is_empty():
        raise UserError(
            f"No sheet in {folder} has a label yet. Make the sheets with the target results/validation_sheets.csv, "
            "fill in their `label` column, and save them in that folder."
        )
    rows = []
    for key, sheet in answers.group_by(_SHEET, maintain_order=True):
        for name in ("yes", "no", "both"):
            half = sheet if name == "both" else sheet.filter(predicted=name)
            n, correct = half["label"].count(), int((half["label"] == half["predicted"]).sum())
            rows.append((*key, name, n, half.height - n, correct, *wilson(correct, n)))
    write_csv(pl.DataFrame(rows, schema=_SCORES, orient="row"), scores, about)
    write_csv(answers.filter(pl.col("label") != pl.col("predicted")), errors, about, bom=True)


def read_answers(path: Path, folder: Path) -> pl.DataFrame:
    """A row per caption, with the label that the annotator gave when the sheet was drawn."""
    name = str(path.relative_to(folder))
    try:
        return _answers(path, name, "utf-8-sig")
    except UserError as error:
        if not isinstance(error.__cause__, UnicodeDecodeError):
            raise
        for encoding in _LEGACY_ENCODINGS:
            try:
                captions = {items.caption_mark(row["caption"]) for _, row in read_rows(path, _COLUMNS, encoding)}
                fits = captions <= {mark for _, _, mark in _predictions(path, read_rows(path, _COLUMNS, encoding))}
            except UserError:
                continue
            if fits:
                return _answers(path, name, encoding)
        raise


def _answers(path: Path, name: str, encoding: str) -> pl.DataFrame:
    rows = read_rows(path, _COLUMNS, encoding)
    predictions = _predictions(path, rows)
    answers, seen = [], set()
    for number, row in rows:
        place = f"{path}, row {number}"
        # An answer belongs to the caption beside it, even if the item column was sorted on its own.
        key = (row["language"].strip(), row["property"].strip(), items.caption_mark(row["caption"]))
        if key not in predictions:
            raise UserError(
                f"{place}: the caption '{row['caption']}' is not as it was exported. "
                "Restore it or delete the row. If it shows question marks, save the sheet as .xlsx or 'CSV UTF-8'."
            )
        if key in seen:
            raise UserError(f"{place}: the caption occurs twice. Keep one row, and give each speaker a file.")
        seen.add(key)
        label = LABEL_WORDS[parse_label(row["label"], place)] if row["label"].strip() else None
        answers.append((name, *key[:2], row["caption"], LABEL_WORDS[predictions[key]], label, row.get("comment")))
    return pl.DataFrame(answers, schema=_ANSWERS, orient="row")


def _predictions(path: Path, rows: Sequence[tuple[int, Row]]) -> dict[tuple[str, str, str], bool]:
    predictions = {}
    for number, row in rows:
        language, property = row["language"].strip(), row["property"].strip()
        mark, predicted = items.decode(row["item"], language, property, f"{path}, row {number}")
        predictions[language, property, mark] = predicted
    return predictions
