"""German numerals: digits, and the words that text2num reads. Recognizers-Text would read German as English."""

import re
from functools import partial

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.numerals import spelled
from viscon.annotate.numerals.numeral import Numeral
from viscon.annotate.properties.num import numeral_annotator

_ORDINAL = re.compile(r"\d{1,2}\.\s+\w")  # 18. Jahrhundert


def annotator(context: Context) -> Annotator:
    return numeral_annotator(context, partial(spelled.words, language="de", respell=_with_umlauts), _cardinals)


def _with_umlauts(phrase: str) -> str:
    return phrase.lower().replace("ue", "ü").replace("oe", "ö").replace("ss", "ß")


def _cardinals(text: str) -> list[Numeral]:
    return [numeral for numeral in spelled.digits(text) if not _ORDINAL.match(text, numeral.start)]
