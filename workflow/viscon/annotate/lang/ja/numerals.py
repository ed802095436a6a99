"""Japanese numerals: what Sudachi takes for a numeral, as in 四頭 but not in 四角い (square)."""

import re
from collections.abc import Iterable
from functools import partial

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.lang.ja.words import morphemes
from viscon.annotate.numerals import recognizers
from viscon.annotate.numerals.han import set_apart
from viscon.annotate.numerals.numeral import Finder, Numeral
from viscon.annotate.properties.num import numeral_annotator

_KANJI = re.compile("[一二三四五六七八九十百千万億〇]+")
_DIGITS = re.compile(r"(?<![A-Za-zＡ-Ｚａ-ｚ\d.．])(?>\d+(?:[,，]\d{3})*(?:[.．]\d+)?)(?![A-Za-zＡ-Ｚａ-ｚ])")
_ASCII_MARKS = str.maketrans("．", ".", ",，")
_NOT_CARDINAL = re.compile("(?<=[第何幾])|(?<=数)[十百千万]")  # ordinals, and vague amounts such as 数十


def annotator(context: Context) -> Annotator:
    if context.literal:
        return numeral_annotator(context, partial(set_apart, find=recognizers.finder("ja")))
    return numeral_annotator(context, _finder(context.lexicons["classifiers"]))


def _finder(counters: Iterable[str]) -> Finder:
    """`counters` are those with which the dictionary has a numeral as one word, such as 二人."""
    counted = re.compile("|".join(map(re.escape, counters)) or "(?!)")

    def find(text: str) -> list[Numeral]:
        found = [Numeral(*m.span(), float(m.group().translate(_ASCII_MARKS))) for m in _DIGITS.finditer(text)]
        runs = [run for run in _KANJI.finditer(text) if run.group() != "一"]
        words = morphemes(text) if runs else []
        for run in runs:
            # A word such as 唯一 or 均一 may end in what looks like the numeral's first character.
            word = next((word for word in words if run.start() <= word.start < run.end()), None)
            is_numeral = word is not None and (word.pos[1] == "数詞" or counted.match(text, run.end()))
            if word and is_numeral and (value := _value(text[word.start : run.end()])) is not None:
                found.append(Numeral(word.start, run.end(), value))
        return [numeral for numeral in found if not _NOT_CARDINAL.match(text, numeral.start)]

    return find


def _value(kanji: str) -> float | None:
    # Before a counter Sudachi reads the characters as a numeral, and spells it in digits.
    normal = morphemes(kanji + "匹")[0].normal
    return float(normal) if normal.isdecimal() else None
