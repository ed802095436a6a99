"""Numbers as Recognizers-Text finds them.

The library runs dozens of large patterns over all that it is given. The shortcut gives it only the stretches of a
caption that can belong to a number. These recur ("Two", "两"), so nearly all are answered from a cache.
"""

import re
from bisect import bisect_left
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from recognizers_number import NumberRecognizer
from recognizers_text.utilities import QueryProcessor

from viscon.annotate.numerals.numeral import Finder, Numeral

CULTURES = {"en": "en-us", "zh": "zh-cn", "ja": "ja-jp", "es": "es-es", "fr": "fr-fr", "pt": "pt-br"}

# The start of every English word that is, or ends, a number.
_EN_NUMBER = (
    "zero|one|two|thr|thir|for[t]|four|fi[vfr]|six|se[vc]|eigh|nin|ten|eleven|twe|hundred|thousand|[mb]illion|trillion"
    "|dozen|hal[fv]|quarter|last|next|previous|current|(?:ante)?penultimate"
)
# The words that join numbers or change their reading.
_EN_LINK = "an?|and|point|over|in|out|of|to|but|before|the|this|that|which"
_EN_NUMBER_WORD = re.compile(rf"\b(?:{_EN_NUMBER})", re.IGNORECASE)
_EN_PART = re.compile(rf"\b(?:{_EN_NUMBER}|(?:{_EN_LINK})\b)|^\W+$", re.IGNORECASE)
_HAN = "[一二三四五六七八九零壹贰貳叁肆伍陆陸柒捌玖〇两兩俩倆仨十百千拾佰仟万亿兆萬億半]"
_HAN_RUN = re.compile(f"({_HAN}+)")
_ZH_STRETCH = re.compile(rf"[负負]?{_HAN}(?:[\s多几幾余分之又点點.．负負个個打]*{_HAN})*\s*(?:分\s*[之点點]|打)?")
# Digits and signs have patterns that reach further.
_NEEDS_WHOLE_CAPTION = re.compile(r"\d|minus|negative", re.IGNORECASE)


def finder(language: str, shortcut: bool = True) -> Finder:
    """The shortcut exists for English and Chinese; other languages always get the whole caption."""
    stretches = {"en": _english_stretches, "zh": _chinese_stretches}.get(language) if shortcut else None

    def find(text: str) -> list[Numeral]:
        if stretches is None or _NEEDS_WHOLE_CAPTION.search(text):
            return _recognize(text, language)
        return [
            Numeral(start + found.start, start + found.end, found.value)
            for start, end in stretches(text)
            for found in _remembered(text[start:end], language)
        ]

    return partial(_set_apart, find=find) if language in ("zh", "ja") else find


def _set_apart(text: str, find: Finder) -> list[Numeral]:
    """Put spaces around Han numerals, without which the library misses 二人 and about half of the Japanese ones.

    The paper's code spaces every character, to the same end, but so it also reads 11 as 1 and 1.
    """
    spaced = " ".join(_HAN_RUN.split(text))
    found = find(spaced)
    if not found:
        return []
    added = [at for run in _HAN_RUN.finditer(spaced) for at in (run.start() - 1, run.end())]
    return [Numeral(n.start - bisect_left(added, n.start), n.end - bisect_left(added, n.end), n.value) for n in found]


def _english_stretches(text: str) -> list[tuple[int, int]]:
    if not _EN_NUMBER_WORD.search(text):
        return []
    runs: list[tuple[int, int]] = []
    continues = False
    for chunk in re.finditer(r"\S+", text):
        belongs = _is_english_part(chunk.group())
        if belongs:
            runs.append((runs.pop()[0] if continues else chunk.start(), chunk.end()))
        continues = belongs
    return [run for run in runs if _EN_NUMBER_WORD.search(text, *run)]


@lru_cache(maxsize=100_000)
def _is_english_part(chunk: str) -> bool:
    return bool(_EN_PART.search(chunk))


def _chinese_stretches(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _ZH_STRETCH.finditer(text)]


def _recognize(text: str, language: str) -> list[Numeral]:
    """As the model's own `parse`, which drops all numbers of a text if it fails on one, as on "a last"."""
    model, numerals = _model(language), []
    for match in model.extractor.extract(QueryProcessor.preprocess(text, True)):
        with suppress(Exception):
            value = float(Fraction(model.parser.parse(match).resolution_str.replace(",", ".")))
            numerals.append(Numeral(match.start, match.start + len(match.text), value))
    return numerals


_remembered = lru_cache(maxsize=100_000)(_recognize)


def forget() -> None:
    """Empty the caches, for a fair timing."""
    _remembered.cache_clear()
    _is_english_part.cache_clear()


@cache
def _model(language: str) -> Any:
    # Left to itself, the library reads a language that it lacks as English.
    return NumberRecognizer(CULTURES[language]).get_number_model(CULTURES[language], fallback_to_default_culture=False)
