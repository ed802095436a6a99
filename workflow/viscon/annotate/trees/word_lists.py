"""The word lists with which parses are repaired."""

from functools import cache

from viscon.core.locations import RESOURCES


@cache
def listed(language: str, name: str) -> frozenset[str]:
    lines = (RESOURCES / "repairs" / language / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(filter(None, (line.partition("#")[0].strip() for line in lines)))
