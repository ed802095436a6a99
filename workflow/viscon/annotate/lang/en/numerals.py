"""English numerals: those of Recognizers-Text, which gets only the stretches that can belong to one."""

import re
from functools import lru_cache

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.numerals import recognizers
from viscon.annotate.numerals.numeral import Finder
from viscon.annotate.properties.num import numeral_annotator

# The start of every English word that is, or ends, a number.
_NUMBER = (
    "zero|one|two|thr|thir|for[t]|four|fi[vfr]|six|se[vc]|eigh|nin|ten|eleven|twe|hundred|thousand|[mb]illion|trillion"
    "|dozen|hal[fv]|quarter|last|next|previous|current|(?:ante)?penultimate"
)
# The words that join numbers or change their reading.
_LINK = "an?|and|point|over|in|out|of|to|but|before|the|this|that|which"
_NUMBER_WORD = re.compile(rf"\b(?:{_NUMBER})", re.IGNORECASE)
_PART = re.compile(rf"\b(?:{_NUMBER}|(?:{_LINK})\b)|^\W+$", re.IGNORECASE)
# The library reads "a third man" as a third of a man.
_ORDINAL = re.compile(r"an?\s+(?:third|\w+th)\b(?!\s+of\b)", re.IGNORECASE)


def annotator(context: Context, shortcut: bool = True) -> Annotator:
    """`shortcut=False` hands Recognizers-Text every caption whole: slower, with the same labels."""
    find = library(shortcut)
    if context.literal:
        return numeral_annotator(context, find)
    return numeral_annotator(context, lambda text: [n for n in find(text) if not _ORDINAL.match(text, n.start)])


def library(shortcut: bool) -> Finder:
    return recognizers.finder("en", _stretches if shortcut else None)


def _stretches(text: str) -> list[tuple[int, int]]:
    if not _NUMBER_WORD.search(text):
        return []
    runs: list[tuple[int, int]] = []
    continues = False
    for chunk in re.finditer(r"\S+", text):
        belongs = is_part(chunk.group())
        if belongs:
            runs.append((runs.pop()[0] if continues else chunk.start(), chunk.end()))
        continues = belongs
    return [run for run in runs if _NUMBER_WORD.search(text, *run)]


@lru_cache(maxsize=100_000)
def is_part(chunk: str) -> bool:
    return bool(_PART.search(chunk))
