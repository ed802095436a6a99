"""Chinese numerals: numeral characters count where a classifier follows, as in 三个 but not in 三明治 (sandwich)."""

import re
from collections.abc import Iterable
from functools import partial

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.numerals import recognizers
from viscon.annotate.numerals.han import HAN, set_apart
from viscon.annotate.numerals.numeral import Finder, Numeral
from viscon.annotate.properties.num import numeral_annotator

_UNITS = "一二三四五六七八九两兩俩倆仨"
_PART = rf"[{_UNITS}十][{_UNITS}十百千万萬亿億零〇]*"  # never from 千 or 百: 秋千 is a swing
_RUN = re.compile(rf"{_PART}分之{_PART}|一?半|{_PART}")
_ONLY_COUNTS = ("两", "兩", "俩", "倆", "仨")  # these need no classifier
_ROUND = re.compile("[十百千万萬亿億]")
_DIGITS = re.compile(r"(?<![A-Za-z\d.])(?>\d+(?:,\d{3})*(?:\.\d+)?)(?![A-Za-z])")
_NOT_CARDINAL = re.compile("(?<=[第几幾])|(?<=星期)")
_STRETCH = re.compile(rf"[负負]?{HAN}(?:[\s多几幾余分之又点點.．负負个個打]*{HAN})*\s*(?:分\s*[之点點]|打)?")


def annotator(context: Context, shortcut: bool = True) -> Annotator:
    recognize = library(shortcut)
    return numeral_annotator(
        context, recognize if context.literal else _finder(context.lexicons["classifiers"], recognize)
    )


def library(shortcut: bool) -> Finder:
    return partial(set_apart, find=recognizers.finder("zh", _stretches if shortcut else None))


def _stretches(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _STRETCH.finditer(text)]


def _finder(classifiers: Iterable[str], recognize: Finder) -> Finder:
    counted = re.compile(f"[多余来几]?[大小]?(?:{'|'.join(map(re.escape, classifiers)) or '(?!)'})")

    def value(run: str, after: int, text: str) -> float | None:
        if run == "一半":
            return 0.5
        has_classifier = counted.match(text, after)
        if not (has_classifier or run in _ONLY_COUNTS or (len(run) > 1 and _ROUND.search(run)) or "分之" in run):
            return None
        found = recognize(run)
        if not found and len(run) > 1:  # 四五个, four or five
            found = recognize(run[-1])
        return found[-1].value * (12 if text.startswith("打", after) else 1) if found else None

    def find(text: str) -> list[Numeral]:
        found = [Numeral(*match.span(), float(match.group().replace(",", ""))) for match in _DIGITS.finditer(text)]
        for match in _RUN.finditer(text):
            if (number := value(match.group(), match.end(), text)) is not None:
                found.append(Numeral(*match.span(), number))
        return [numeral for numeral in found if not _NOT_CARDINAL.match(text, numeral.start)]

    return find
