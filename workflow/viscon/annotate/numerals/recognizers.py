"""Numbers as Recognizers-Text finds them.

The library runs dozens of large patterns over all that it is given. The shortcut gives it only the stretches of a
caption that can belong to a number. These recur ("Two", "两"), so nearly all are answered from a cache.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from recognizers_number import NumberRecognizer
from recognizers_text.utilities import QueryProcessor

from viscon.annotate.numerals.numeral import Finder, Numeral

CULTURES = {"en": "en-us", "zh": "zh-cn", "ja": "ja-jp", "es": "es-es", "fr": "fr-fr", "pt": "pt-br"}

# Digits and signs have patterns that reach further.
_NEEDS_WHOLE_CAPTION = re.compile(r"\d|minus|negative", re.IGNORECASE)


def finder(language: str, stretches: Callable[[str], list[tuple[int, int]]] | None = None) -> Finder:
    """Without the shortcut `stretches`, the library gets the whole caption."""

    def find(text: str) -> list[Numeral]:
        if stretches is None or _NEEDS_WHOLE_CAPTION.search(text):
            return _recognize(text, language)
        return [
            Numeral(start + found.start, start + found.end, found.value)
            for start, end in stretches(text)
            for found in remembered(text[start:end], language)
        ]

    return find


def _recognize(text: str, language: str) -> list[Numeral]:
    """As the model's own `parse`, which drops all numbers of a text if it fails on one, as on "a last"."""
    model, numerals = _model(language), []
    for match in model.extractor.extract(QueryProcessor.preprocess(text, True)):
        with suppress(Exception):
            value = float(Fraction(model.parser.parse(match).resolution_str.replace(",", ".")))
            numerals.append(Numeral(match.start, match.start + len(match.text), value))
    return numerals


remembered = lru_cache(maxsize=100_000)(_recognize)


@cache
def _model(language: str) -> Any:
    # Left to itself, the library reads a language that it lacks as English.
    return NumberRecognizer(CULTURES[language]).get_number_model(CULTURES[language], fallback_to_default_culture=False)
