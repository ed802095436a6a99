"""Reads a table as a spreadsheet program may have saved it."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from viscon.core.errors import UserError

Row = dict[str, str]

_DELIMITERS = "\t;,"
_ANSWERS = {
    True: "yes y 1 true ja j wahr oui 是 はい",
    False: "no n 0 false nein falsch non 否 不是 いいえ",
    None: "na n/a ineligible",
}
_LABELS = {word: label for label, words in _ANSWERS.items() for word in words.split()}
LABEL_WORDS = {True: "yes", False: "no", None: "na"}


def read_rows(path: Path, required: Sequence[str], encoding: str = "utf-8-sig") -> list[tuple[int, Row]]:
    """Each row with its number in the file. Rows above the header, empty ones and comments are passed over."""
    for cells in _workbook(path) if path.suffix.lower() == ".xlsx" else _readings(path, encoding):
        header, rows = None, []
        for number, row in enumerate(cells, 1):
            if header is None:
                names = [cell.strip().lower() for cell in row]
                header = names if set(required) <= set(names) else None
            elif any(cell.strip() for cell in row) and not (row[0].startswith("#") and header[0] != "caption"):
                rows.append((number, dict.fromkeys(header, "") | dict(zip(header, row, strict=False))))
        if header is not None:
            return rows
    raise UserError(f"{path} has no header with the columns {', '.join(required)}. Add or restore that row.")


def parse_label(answer: str, place: str) -> bool | None:
    if answer.strip().lower() not in _LABELS:
        raise UserError(f"{place}: '{answer}' is not a label. Write yes, no or na.")
    return _LABELS[answer.strip().lower()]


def _readings(path: Path, encoding: str) -> Iterator[Iterable[list[str]]]:
    """The file under each delimiter; the header tells which is right."""
    try:
        raw = path.read_bytes()
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else encoding)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it as 'CSV UTF-8'.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Correct the path.") from error
    for delimiter in _DELIMITERS:
        if delimiter == "\t":  # in a typed TSV, a caption may open with a quotation mark
            yield ([_unquoted(cell) for cell in line.split("\t")] for line in re.split(r"\r\n?|\n", text))
        else:
            try:
                yield list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error as error:
                raise UserError(f"{path} is not a readable table ({error}). Save it again as CSV.") from error


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _workbook(path: Path) -> Iterator[Iterable[list[str]]]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(path, data_only=True)
    except (OSError, zipfile.BadZipFile, KeyError) as error:
        raise UserError(f"{path} is not a readable workbook ({error}). Save it again as .xlsx or CSV.") from error
    for sheet in book.worksheets:
        yield (["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True))
