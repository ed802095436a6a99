"""Numerals in Han characters, for Recognizers-Text."""

import re
from bisect import bisect_left

from viscon.annotate.numerals.numeral import Finder, Numeral

HAN = "[一二三四五六七八九零壹贰貳叁肆伍陆陸柒捌玖〇两兩俩倆仨十百千拾佰仟万亿兆萬億半]"
_HAN_RUN = re.compile(f"({HAN}+)")


def set_apart(text: str, find: Finder) -> list[Numeral]:
    """Put spaces around Han numerals, without which the library misses 二人 and about half of the Japanese ones.

    The paper's code spaces every character, to the same end, but so it also reads 11 as 1 and 1.
    """
    spaced = " ".join(_HAN_RUN.split(text))
    found = find(spaced)
    if not found:
        return []
    added = [at for run in _HAN_RUN.finditer(spaced) for at in (run.start() - 1, run.end())]
    return [Numeral(n.start - bisect_left(added, n.start), n.end - bisect_left(added, n.end), n.value) for n in found]
