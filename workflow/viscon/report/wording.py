"""How numbers, names and evidence are written for a reader."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from viscon.report.names import language_name

Row = dict[str, Any]

INTERVALS = "In brackets, 95% intervals."


def number(value: float | None, digits: int = 2) -> str:
    return "" if value is None else f"{value:z,.{digits}f}"


def count(value: float | None) -> str:
    return number(value, 0)


def with_interval(value: float | None, low: float | None, high: float | None, digits: int = 2) -> str:
    if value is None or low is None:
        return number(value, digits)
    return f"{number(value, digits)} ({number(low, digits)} to {number(high, digits)})"


def points(row: Row, value: str, prefix: str = "") -> str:
    """An accuracy, or a difference of two, with the interval in the row's PREFIXci_low and PREFIXci_high."""
    return with_interval(row[value], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"], digits=1)


def brief(note: str | None) -> str:
    """What stands in a cell that has no value. A note gives its details after a colon."""
    return (note or "").partition(":")[0]


def language_and(column: str) -> Callable[[Row], str]:
    return lambda row: f"{language_name(row['language'])}, {row[column]}"


def language_pair(first: str, second: str) -> str:
    return f"{language_name(first)} / {language_name(second)}"


def evidence_spans(caption: str, evidence: Sequence[str]) -> list[tuple[int, int]]:
    """Where the matched words stand in the caption: whole words if there are such, so "no" is not found in "snow"."""
    marked: set[int] = set()
    for words in filter(None, evidence):
        anywhere = r"\s+".join(map(re.escape, words.split()))
        alone = rf"(?<![A-Za-zÀ-ɏ0-9]){anywhere}(?![A-Za-zÀ-ɏ0-9])"
        matches = list(re.finditer(alone, caption)) or list(re.finditer(anywhere, caption))
        marked.update(position for match in matches for position in range(*match.span()))
    starts = sorted(position for position in marked if position - 1 not in marked)
    ends = sorted(position + 1 for position in marked if position + 1 not in marked)
    return list(zip(starts, ends, strict=True))
