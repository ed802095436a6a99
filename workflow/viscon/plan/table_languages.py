"""Looks into a user's table for its languages, so that a study plans no job and no env for any other."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from viscon.corpora.columns import find_columns
from viscon.corpora.first_rows import FIRST_ROWS, has_row_names
from viscon.corpora.records import Options
from viscon.corpora.requests import table_request
from viscon.domain.language_codes import language_code
from viscon.io import limits
from viscon.io.input_file import InputFile, reading
from viscon.io.table_parts import HEADER_ROWS, InputTable, TableRequest
from viscon.io.table_reader import read_table
from viscon.runtime.errors import UserError


def table_languages(files: Iterable[str], options: Options) -> set[str] | None:
    """None if a file cannot be looked into: Parquet, which needs polars, or a faulty one, which its job reports."""
    found: set[str] = set()
    try:
        for file in map(InputFile.at, map(Path, files)):
            start = next(file.chunks(), b"")
            if start.startswith(b"PAR1"):
                return None
            request = table_request(options)
            for table in workbook_sheets(file, request) if start.startswith(b"PK") else [read_table(file, request)]:
                found |= _languages(table, options)
    except (UserError, ElementTree.ParseError, LookupError):
        return None
    return found or None


def _languages(table: InputTable, options: Options) -> set[str]:
    columns = find_columns(table.header, options.columns, table.label)
    rows = (cells for _, cells in table.rows if any(cells))
    first = list(islice(rows, FIRST_ROWS))
    shift = bool(table.delimiter) and has_row_names(table.header, columns, first)
    found = set(filter(None, columns.captions.values()))
    if columns.language is not None:
        at = columns.language + shift
        for spelling in {str(cells[at]) for cells in chain(first, rows) if at < len(cells) and cells[at]}:
            with suppress(UserError):
                found.add(language_code(spelling, options.own_languages))
    return found


def workbook_sheets(file: InputFile, request: TableRequest) -> Iterator[InputTable]:
    """The text cells of a workbook's sheets of captions. Planning has no openpyxl."""
    with reading(file.label), zipfile.ZipFile(file.path) as book:
        if sum(part.file_size for part in book.infolist()) > limits.unpacked_limit(
            file.size, limits.CAPTION_FILE_BYTES
        ):
            return

        def elements(part: str, tag: str) -> Iterator[ElementTree.Element]:
            with book.open(part) as stream:
                for _, element in ElementTree.iterparse(stream):
                    if element.tag.endswith("}" + tag):
                        yield element
                        element.clear()

        parts = book.namelist()
        shared = [_text(item) for part in parts if part.endswith("sharedStrings.xml") for item in elements(part, "si")]
        for part in parts:
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                rows = (_cells(row, shared) for row in elements(part, "row"))
                header = next((row for row in islice(rows, HEADER_ROWS) if request.is_header([*row.values()])), {})
                if header:
                    cells: Iterator[list[Any]] = ([row.get(column) for column in header] for row in rows)
                    yield InputTable(file.label, 1, [*header.values()], enumerate(cells))


def _cells(row: ElementTree.Element, shared: list[str]) -> dict[str, str]:
    """By the letters of their columns."""
    return {
        cell.get("r", "").rstrip("0123456789") or str(at): (
            shared[int(cell.findtext("{*}v", ""))] if cell.get("t") == "s" else cell.findtext("{*}v") or _text(cell)
        )
        for at, cell in enumerate(row)
    }


def _text(element: ElementTree.Element) -> str:
    return "".join(piece.text or "" for piece in element.iterfind(".//{*}t"))
