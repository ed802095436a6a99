"""num: the caption has a numeral whose value is not 1."""

import re
from collections.abc import Iterable
from functools import partial

from viscon.annotate.interface import Annotator, Caption, Context, Label
from viscon.annotate.numerals import chinese, japanese, recognizers, spelled
from viscon.annotate.numerals.numeral import Finder, Numeral
from viscon.annotate.segmenting import SEGMENTERS
from viscon.annotate.word_list import overlaps

_ANY_NUMERAL = r"[\d一二三四五六七八九十两]+"
# The library reads "a third man" as a third of a man.
_ENGLISH_ORDINAL = re.compile(r"an?\s+(?:third|\w+th)\b(?!\s+of\b)", re.IGNORECASE)


def annotator(context: Context, shortcut: bool = True) -> Annotator:
    """`shortcut=False` hands Recognizers-Text every caption whole: slower, with the same labels."""
    finders = _finders(context, shortcut)
    non_numerals = _non_numerals(() if context.literal else context.lexicons.get("non_numerals", ()), context.language)

    def annotate(caption: Caption) -> Label:
        text = caption.text
        kept: list[Numeral] = []
        for numeral in (numeral for find in finders for numeral in find(text) if numeral.value != 1):
            taken = [match.span() for match in non_numerals.finditer(text)] + [other[:2] for other in kept]
            if not overlaps(numeral[:2], taken):
                kept.append(numeral)
        kept.sort()
        return Label(bool(kept), [text[n.start : n.end] for n in kept], [n.value for n in kept])

    return annotate


def _finders(context: Context, shortcut: bool) -> list[Finder]:
    """Where two find the same words, the first holds."""
    language, lexicons = context.language, context.lexicons
    if context.literal and language in recognizers.CULTURES:
        return [recognizers.finder(language, shortcut)]
    finders = [spelled.listed(lexicons["numerals"], language)] if "numerals" in lexicons else []
    if language == "zh":
        return [*finders, chinese.finder(lexicons["classifiers"], shortcut)]
    if language == "ja":
        return [*finders, japanese.finder(lexicons["classifiers"])]
    if language == "en":
        find = recognizers.finder(language, shortcut)
        return [*finders, lambda text: [n for n in find(text) if not _ENGLISH_ORDINAL.match(text, n.start)]]
    if language in recognizers.CULTURES:
        return [*finders, recognizers.finder(language, shortcut)]
    if language in spelled.LANGUAGES:
        finders.append(partial(spelled.words, language=language))
    return [*finders, partial(spelled.digits, ordinal_dot=language == "de")]


def _non_numerals(entries: Iterable[str], language: str) -> re.Pattern[str]:
    """`{n}` stands for any numeral, and a space for a hyphen too."""
    patterns = (r"[\s-]+".join(map(re.escape, entry.split())).replace(r"\{n\}", _ANY_NUMERAL) for entry in entries)
    alternatives = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    return re.compile(alternatives if language in SEGMENTERS else rf"\b(?:{alternatives})\b", re.IGNORECASE)
