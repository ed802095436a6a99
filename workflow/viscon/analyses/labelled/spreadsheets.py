"""Writes columns whose headers may repeat or be empty, so that a spreadsheet program shows each cell as it is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from viscon.io.outputs import without_formulas

Column = tuple[str, pl.Series]

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_SIGNED = r"^\s*([-+]?[0-9.,]+([eE][-+]?[0-9]+)?|[-+]+)\s*$"  # no formula, though it starts like one
_NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$"
_DIGITS = 15  # those that a spreadsheet program keeps
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


def write_csv(columns: Sequence[Column], path: Path) -> None:
    header, cells = _frames(columns)
    with path.open("wb") as stream:
        _guarded(header).write_csv(stream, include_header=False, include_bom=True)
        _guarded(cells).write_csv(stream, include_header=False)


def write_workbook(columns: Sequence[Column], path: Path) -> None:
    header, cells = (
        frame.with_columns(pl.col(pl.String).str.replace_all(_NOT_IN_XML, " ")) for frame in _frames(columns)
    )
    book = Workbook(write_only=True)
    for number, rows in enumerate(pl.DataFrame(map(_typed, cells)).iter_slices(SHEET_ROWS), 1):
        sheet = book.create_sheet("labelled" if number == 1 else f"labelled {number}")
        sheet.freeze_panes = "A2"
        for part in (header, rows):
            for row in part.iter_rows():
                sheet.append(
                    [_as_text(sheet, cell) if isinstance(cell, str) and cell[0] in "=#" else cell for cell in row]
                )
    book.save(path)


def _frames(columns: Sequence[Column]) -> tuple[pl.DataFrame, pl.DataFrame]:
    header = pl.DataFrame(pl.Series(str(at), [name]) for at, (name, _) in enumerate(columns))
    cells = pl.DataFrame(column.alias(str(at)) for at, (_, column) in enumerate(columns))
    empty_is_null = pl.col(pl.String).replace("", None)
    return header.with_columns(empty_is_null), cells.with_columns(empty_is_null)


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    guarded = without_formulas(frame)
    texts = [column for column in frame if column.dtype == pl.String]
    return guarded.with_columns(cells.zip_with(cells.str.contains(_SIGNED), guarded[cells.name]) for cells in texts)


def _typed(cells: pl.Series) -> pl.Series:
    """Numbers, if all its cells are and none would lose a zero or a digit that tells it from another."""
    if cells.dtype != pl.String or not cells.str.contains(_NUMBER).all():
        return cells
    numbers = cells.cast(pl.Float64)
    is_exact = (cells.str.len_bytes() <= _DIGITS).all() or (numbers != numbers.round()).any()
    return numbers if is_exact and numbers.n_unique() == cells.n_unique() else cells


def _as_text(sheet: Any, text: str) -> Any:
    """openpyxl would take it for a formula or an error value."""
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell
