"""Reads files of gold labels."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from viscon.annotate.validation.spreadsheets import parse_label, read_rows
from viscon.core.cleaning import clean
from viscon.core.errors import UserError
from viscon.core.language_codes import listed_code


class Case(NamedTuple):
    language: str
    property: str
    label: bool | None
    caption: str


def read_cases(path: Path, format: str, language: str | None = None) -> list[Case]:
    """`language` says what a file without that column is in, and picks the rows of one that has it."""
    cases = [case for case in _READERS[format](path, language or "") if language in (None, case.language)]
    if not cases:
        raise UserError(f"{path} has no labelled rows{f' in {language!r}' if language else ''}. Give a file with some.")
    return [case._replace(caption=clean(case.caption, str(path))) for case in cases]


def _table(path: Path, language: str) -> Iterator[Case]:
    if path.suffix.lower() == ".xlsx":
        raise UserError(f"{path}: a gold file is text. Save it as 'CSV UTF-8'.")
    for number, row in read_rows(path, ["language", "property", "label", "caption"]):
        if row["label"].strip():
            place = f"{path}, row {number}"
            if empty := [name for name in ("language", "property", "caption") if not row[name].strip()]:
                raise UserError(f"{place}: there is a label but no {empty[0]}. Fill it in, or delete the row.")
            spelled = row["language"].strip()
            code = listed_code(spelled.lower()) or spelled
            yield Case(code, row["property"].strip(), parse_label(row["label"], place), row["caption"])


def _miltenburg(path: Path, language: str) -> Iterator[Case]:
    """The Flickr30k negations of van Miltenburg, Morante and Elliott (2016): a row per hit of their search."""
    negated: dict[str, bool] = {}
    for _, row in read_rows(path, ["category", "sentence"]):
        negated[row["sentence"]] = negated.get(row["sentence"], False) or row["category"] != "False positive"
    return (Case("en", "neg", label, caption) for caption, label in negated.items())


def _recognizers(path: Path, language: str) -> Iterator[Case]:
    """A NumberModel.json of Recognizers-Text's specs."""
    try:
        for case in json.loads(path.read_text(encoding="utf-8-sig")):
            values = [result["Resolution"]["value"] for result in case["Results"]]
            yield Case(language, "num", any(value != "1" for value in values), case["Input"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is not a file of Recognizers-Text cases ({error!r}). Check its `format`.") from error


_READERS: dict[str, Callable[[Path, str], Iterator[Case]]] = {
    "table": _table,
    "miltenburg": _miltenburg,
    "recognizers": _recognizers,
}
