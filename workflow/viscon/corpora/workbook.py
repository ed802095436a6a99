"""The rows of an xlsx workbook, as its cells show them."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from viscon.core.errors import UserError, unknown_name
from viscon.corpora import limits
from viscon.corpora.archives import reading
from viscon.corpora.cells import Unreadable, number_text
from viscon.corpora.header import HEADER_ROWS, is_header, no_header
from viscon.corpora.records import Options

Rows = list[tuple[int, list[Any]]]


def workbook_rows(data: bytes, label: str, options: Options) -> tuple[str, Rows]:
    """The name of the sheet with the captions, and its rows from the header on."""
    with reading(label), zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(info.file_size for info in archive.infolist())
    if size > (limit := limits.unpacked_limit(len(data), limits.WORKBOOK_BYTES)):
        raise UserError(f"{label} unpacks to more than {limit // limits.MB} MB, the limit. Save it as CSV in UTF-8.")
    written = _load(data, label, computed=False)
    sheets = [sheet for sheet in written.worksheets if sheet.sheet_state == "visible"]
    if options.sheet is not None:
        sheets = [sheet for sheet in written.worksheets if sheet.title == options.sheet]
        if not sheets:
            raise UserError(f"{label}: {unknown_name('sheet', options.sheet, written.sheetnames)}")
    has_formulas = any(cell.data_type == "f" for sheet in sheets for cell in _cells(sheet))
    computed = _load(data, label, computed=True) if has_formulas else written

    tables, first_row = {}, ""
    for sheet in sheets:
        rows = _rows(sheet, computed[sheet.title])
        shown = [[cell if isinstance(cell, str) else "" for cell in cells] for _, cells in rows[:HEADER_ROWS]]
        first_row = first_row or " | ".join(shown[0] if shown else [])
        start = next((index for index, cells in enumerate(shown) if is_header(cells, options.columns)), None)
        if start is not None:
            tables[sheet.title] = [(rows[start][0], shown[start]), *rows[start + 1 :]]
    if not tables:
        raise no_header(label, first_row, options.columns)
    if len(tables) > 1:
        raise UserError(
            f"{label} has captions on the sheets {', '.join(tables)}. Choose one with `sheet`, "
            "and give each further sheet its own entry in `corpora`."
        )
    return tables.popitem()


def _load(data: bytes, label: str, computed: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            return openpyxl.load_workbook(io.BytesIO(data), data_only=computed, keep_links=False)
    except Exception as error:  # openpyxl lets every fault of a damaged file through as it comes
        raise UserError(f"{label} is not a readable xlsx workbook ({error}). Save it as xlsx or CSV.") from error


def _cells(sheet: Any) -> list[Any]:
    # Not iter_rows: one formatted cell in the last row would have it make a million empty ones.
    return [cell for cell in sheet._cells.values() if cell.value is not None]


def _rows(sheet: Any, computed: Any) -> Rows:
    rows: dict[int, dict[int, Any]] = {}
    for cell in _cells(sheet):
        rows.setdefault(cell.row, {})[cell.column] = _shown(cell, computed.cell(cell.row, cell.column))
    # An id that is merged down its captions' rows stands for each of them.
    for merged in sheet.merged_cells.ranges:
        value = rows.get(merged.min_row, {}).get(merged.min_col)
        for row in range(merged.min_row + 1, merged.max_row + 1):
            if row in rows:
                rows[row][merged.min_col] = value
    return [
        (number, [cells.get(column) for column in range(1, max(cells) + 1)]) for number, cells in sorted(rows.items())
    ]


def _shown(written: Any, cell: Any) -> Any:
    if cell.data_type == "e":
        return Unreadable(f"shows the error {cell.value}")
    if cell.value is None and written.data_type == "f" and cell.data_type not in ("s", "str"):
        return Unreadable("is a formula with no stored result")
    if isinstance(cell.value, str):
        return unescape(cell.value)
    if isinstance(cell.value, int | float) and not isinstance(cell.value, bool):
        text = number_text(float(cell.value)) if abs(cell.value) < 1e300 else Unreadable("is too large a number")
        padded = isinstance(text, str) and re.fullmatch("0+", cell.number_format)
        return text.zfill(len(cell.number_format)) if padded and isinstance(text, str) else text
    return cell.value
