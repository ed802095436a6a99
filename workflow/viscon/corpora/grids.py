"""Loads a table of any supported kind as rows of cells, the first of them its header."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from viscon.core.errors import UserError
from viscon.corpora.cells import number_text
from viscon.corpora.delimited import delimited_rows
from viscon.corpora.header import is_header, no_header
from viscon.corpora.members import Member
from viscon.corpora.records import Options
from viscon.corpora.text import decode, filled_lines, parse_json

_JSON_START = re.compile(r'(?:\s*+(?:#|//|```).*\n)*+\s*+(?:\[\s*+)?\{\s*+"')  # remarks before it are refused as JSON
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FLOAT32_EXACT_BELOW = 2**24


@dataclass(frozen=True)
class Grid:
    label: str  # a row's place is this and its number
    rows: Iterable[tuple[int, list[Any]]]
    is_delimited: bool = False


def load_grid(member: Member, options: Options) -> Grid:
    """The kind is taken from the content, as a file's extension is often wrong."""
    data, label = member.read(), member.label
    if data.startswith(b"PK\x03\x04"):
        from viscon.corpora.workbook import workbook_rows  # openpyxl is slow to import

        sheet, rows = workbook_rows(data, label, options)
        return Grid(f"{label}, sheet '{sheet}', row", rows)
    if data.startswith(_OLD_EXCEL):
        raise UserError(f"{label} is an old (xls) or password-protected workbook. Save it as xlsx or as CSV in UTF-8.")
    if data.startswith(b"PAR1"):
        return Grid(f"{label}, row", _parquet_rows(data, label, options))
    text = decode(data, label, options.encoding)
    if not _JSON_START.match(text):
        return Grid(f"{label}, line", delimited_rows(text, label, options), is_delimited=True)
    if text.lstrip().startswith("["):
        return Grid(f"{label}, record", record_rows(list(enumerate(parse_json(text, label), 1)), label, options))
    records = [(number, parse_json(line, label, number)) for number, line in filled_lines(text)]
    return Grid(f"{label}, line", record_rows(records, label, options))


def record_rows(records: list[tuple[int, Any]], label: str, options: Options) -> Iterator[tuple[int, list[Any]]]:
    for number, record in records:
        if not isinstance(record, dict):
            raise UserError(f"{label}, line or record {number}: expected a JSON object. Mend or remove it.")
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if not is_header(keys, options.columns):
        raise no_header(label, ", ".join(keys), options.columns)
    yield 1, keys
    for number, record in records:
        yield number, [record.get(key) for key in keys]


def _parquet_rows(data: bytes, label: str, options: Options) -> Iterator[tuple[int, list[Any]]]:
    try:
        frame = pl.read_parquet(io.BytesIO(data))
        rows = frame.rows()
    except (Exception, pl.exceptions.PanicException) as error:  # a damaged file can fail in any way
        raise UserError(f"{label} is not a readable Parquet file ({str(error)[:100]}). Write it again.") from error
    if not is_header(frame.columns, options.columns):
        raise no_header(label, ", ".join(frame.columns), options.columns)
    yield 1, frame.columns
    short = [dtype == pl.Float32 for dtype in frame.dtypes]
    for number, row in enumerate(rows, 1):
        pairs = zip(row, short, strict=True)
        yield (
            number,
            [number_text(cell, _FLOAT32_EXACT_BELOW) if cell and is_short else cell for cell, is_short in pairs],
        )
