"""Tables on a console."""

import unicodedata
from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], indent: int = 0) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return "\n".join(" " * indent + "  ".join(row).rstrip() for row in padded)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
