"""Word boundaries in the languages that are written without spaces."""

import logging
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

_MAX_CHARACTERS = 10_000  # Sudachi refuses more than 49,149 bytes


class Word(NamedTuple):
    start: int
    end: int
    text: str
    pos: tuple[str, ...] = ()  # Sudachi's, from the general to the specific
    normal: str = ""  # Sudachi's standard spelling; of a numeral, its digits


def chinese_words(text: str) -> list[Word]:
    return [Word(start, end, word) for word, start, end in _jieba().tokenize(text)]


def japanese_words(text: str) -> list[Word]:
    return list(_morphemes(text))


SEGMENTERS = {"zh": chinese_words, "ja": japanese_words}


def _morphemes(text: str) -> Iterator[Word]:
    for at in range(0, len(text), _MAX_CHARACTERS):
        for m in _sudachi().tokenize(text[at : at + _MAX_CHARACTERS]):
            start, end = at + m.begin(), at + m.end()
            yield Word(start, end, m.surface(), m.part_of_speech(), m.normalized_form())


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about its use of pkg_resources
        import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Built in memory: jieba's own start-up keeps a cache in /tmp that all users of a machine share.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@cache
def _sudachi() -> Any:
    from sudachipy import Dictionary, SplitMode

    return Dictionary(dict="core").create(SplitMode.A)
