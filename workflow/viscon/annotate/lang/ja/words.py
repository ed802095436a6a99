"""Japanese words are Sudachi's."""

from functools import cache
from typing import Any, NamedTuple

_MAX_CHARACTERS = 10_000  # Sudachi refuses more than 49,149 bytes


class Morpheme(NamedTuple):
    start: int
    end: int
    pos: tuple[str, ...]  # from the general to the specific
    normal: str  # the standard spelling; of a numeral, its digits


def word_ends(text: str) -> list[int]:
    return [morpheme.end for morpheme in morphemes(text)]


def morphemes(text: str) -> list[Morpheme]:
    return [
        Morpheme(at + m.begin(), at + m.end(), m.part_of_speech(), m.normalized_form())
        for at in range(0, len(text), _MAX_CHARACTERS)
        for m in _sudachi().tokenize(text[at : at + _MAX_CHARACTERS])
    ]


@cache
def _sudachi() -> Any:
    from sudachipy import Dictionary, SplitMode

    return Dictionary(dict="core").create(SplitMode.A)
