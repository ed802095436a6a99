"""French numerals, of which "neuf" is also "new"."""

import re

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.numerals import spelled
from viscon.annotate.numerals.numeral import Numeral
from viscon.annotate.properties import num

# Nine stands before a plural, or after a word for a number.
_NINE = re.compile(r"neuf (?!(?:dans|sous|sans|vers|près|des|les|aux|mais|gris|mis)\b)\w+[sx]\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:numéro|chiffre|nombre) $", re.IGNORECASE)


def annotator(context: Context) -> Annotator:
    return num.annotator(context) if context.literal else num.numeral_annotator(context, _words, spelled.digits)


def _words(text: str) -> list[Numeral]:
    return [
        found
        for found in spelled.words(text, "fr")
        if found.value != 9 or _NINE.match(text, found.start) or _NUMBERED.search(text, 0, found.start)
    ]
