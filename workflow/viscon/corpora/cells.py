"""Turns the typed cells of workbooks, Parquet and JSON into text."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from viscon.core.errors import UserError

_EXACT_BELOW = 10**15  # spreadsheet programs keep 15 digits


@dataclass(frozen=True)
class Unreadable:
    """A cell that is an error only if its column is used."""

    cause: str


def number_text(number: float, exact_below: int = _EXACT_BELOW) -> str | Unreadable:
    if math.isnan(number):
        return ""
    if abs(number) >= exact_below:
        return Unreadable(f"is the number {number:.6g}, which has lost digits")
    return str(int(number)) if number.is_integer() else str(number)


def cell_text(value: Any, column: str, place: str) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, float):
        return cell_text(number_text(value), column, place)
    cause = value.cause if isinstance(value, Unreadable) else f"holds a {type(value).__name__} ({str(value)[:40]})"
    raise UserError(f"{place}: the cell under '{column}' {cause}. Make the column text and enter the value again.")
