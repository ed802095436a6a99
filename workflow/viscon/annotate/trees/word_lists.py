"""The word lists with which parses are repaired."""

from functools import cache

from viscon.annotate import lang
from viscon.annotate.lexicons import read_lexicon


@cache
def listed(language: str, name: str) -> frozenset[str]:
    return frozenset(read_lexicon(lang.FOLDER / language / "repairs" / f"{name}.txt"))
