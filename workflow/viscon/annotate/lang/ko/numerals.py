"""Korean numerals, whose digits are written together with their counter, as in 2개."""

import re

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.numerals.numeral import Numeral
from viscon.annotate.properties.num import numeral_annotator

_DIGITS = re.compile(r"(?<![A-Za-z\d.제])(?>\d+(?:,\d{3})*(?:\.\d+)?)(?![A-Za-z]|번째)")


def annotator(context: Context) -> Annotator:
    return numeral_annotator(context, _digits)


def _digits(text: str) -> list[Numeral]:
    return [Numeral(*found.span(), float(found[0].replace(",", ""))) for found in _DIGITS.finditer(text)]
