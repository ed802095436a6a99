"""The word lists with which parses are repaired."""

from functools import cache

from viscon.annotate.lexicons import read_lexicon
from viscon.core.locations import RESOURCES


@cache
def listed(language: str, name: str) -> frozenset[str]:
    return frozenset(read_lexicon(RESOURCES / "repairs" / language / f"{name}.txt"))
