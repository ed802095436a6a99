"""The text cells of an xlsx workbook, for planning, which has no openpyxl."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from viscon.io import limits
from viscon.io.input_file import InputFile, reading
from viscon.io.table_parts import HEADER_ROWS, InputTable, TableRequest

_FAULTY_XML = (ElementTree.ParseError, LookupError)


def workbook_sheets(file: InputFile, request: TableRequest) -> Iterator[InputTable]:
    """Every sheet that has the header. A workbook past the limit has none; the job that reads it says so."""
    with reading(file.label, _FAULTY_XML), zipfile.ZipFile(file.path) as book:
        size = sum(part.file_size for part in book.infolist())
        if size > limits.unpacked_limit(file.size, limits.CAPTION_FILE_BYTES):
            return
        parts = book.namelist()
        shared = [
            _text(item) for part in parts if part.endswith("sharedStrings.xml") for item in _elements(book, part, "si")
        ]

        def rows_of(part: str) -> Iterator[dict[str, str]]:
            with reading(file.label, _FAULTY_XML):  # the caller reads these rows, outside the block above
                yield from (_cells(row, shared) for row in _elements(book, part, "row"))

        for part in parts:
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                rows = rows_of(part)
                header = next((row for row in islice(rows, HEADER_ROWS) if request.is_header([*row.values()])), {})
                if header:
                    cells: Iterator[list[Any]] = ([row.get(column) for column in header] for row in rows)
                    yield InputTable(file.label, 1, [*header.values()], enumerate(cells))


def _elements(book: zipfile.ZipFile, part: str, tag: str) -> Iterator[ElementTree.Element]:
    with book.open(part) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}" + tag):
                yield element
                element.clear()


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
