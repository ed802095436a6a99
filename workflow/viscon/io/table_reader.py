"""The one reader of the tables that people give us: corpora, gold files and returned sheets."""

import io
import re
from typing import Any

from viscon.io.delimited import delimited_table
from viscon.io.input_file import InputFile
from viscon.io.json_values import parse_json
from viscon.io.table_parts import InputTable, TableRequest, number_text
from viscon.io.text import decode, filled_lines
from viscon.runtime.errors import UserError

_JSON_START = re.compile(r'(?:\s*+(?:#|//|```).*\n)*+\s*+(?:\[\s*+)?\{\s*+"')  # remarks before it are refused as JSON
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FLOAT32_EXACT_BELOW = 2**24


def read_table(file: InputFile, request: TableRequest) -> InputTable:
    """The kind is taken from the content, as a file's extension is often wrong."""
    data, label = file.read(), file.label
    if data.startswith(b"PK\x03\x04"):
        from viscon.io.workbook import workbook_table  # planning reads text tables, and has no openpyxl

        return workbook_table(data, label, request)
    if data.startswith(_OLD_EXCEL):
        raise UserError(f"{label} is an old (xls) or password-protected workbook. Save it as xlsx or as CSV in UTF-8.")
    if data.startswith(b"PAR1"):
        return _parquet_table(data, label, request)
    return text_table(decode(data, label, request.encoding), label, request)


def text_table(text: str, label: str, request: TableRequest) -> InputTable:
    if not _JSON_START.match(text):
        return delimited_table(text, label, request)
    if text.lstrip().startswith("["):
        return record_table(list(enumerate(parse_json(text, label), 1)), label, "record", request)
    records = [(number, parse_json(line, label, number)) for number, line in filled_lines(text)]
    return record_table(records, label, "line", request)


def record_table(records: list[tuple[int, Any]], label: str, unit: str, request: TableRequest) -> InputTable:
    """A table of numbered dicts, whose keys are its header."""
    for number, record in records:
        if not isinstance(record, dict):
            raise UserError(f"{label}, {unit} {number}: expected a JSON object. Mend or remove it.")
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if not request.is_header(keys):
        raise request.no_header(label, ", ".join(keys))
    rows = ((number, [record.get(key) for key in keys]) for number, record in records)
    return InputTable(f"{label}, {unit}", 1, keys, rows)


def _parquet_table(data: bytes, label: str, request: TableRequest) -> InputTable:
    import polars as pl  # nor has planning polars

    try:
        frame = pl.read_parquet(io.BytesIO(data))
        rows = [list(row) for row in frame.iter_rows()]
    except (Exception, pl.exceptions.PanicException) as error:  # a damaged file can fail in any way
        raise UserError(f"{label} is not a readable Parquet file ({str(error)[:100]}). Write it again.") from error
    if not request.is_header(frame.columns):
        raise request.no_header(label, ", ".join(frame.columns))
    for at in (at for at, dtype in enumerate(frame.dtypes) if dtype == pl.Float32):
        for row in rows:
            row[at] = row[at] and number_text(row[at], _FLOAT32_EXACT_BELOW)
    return InputTable(f"{label}, row", 1, frame.columns, enumerate(rows, 1))
