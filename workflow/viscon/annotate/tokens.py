"""Reads stored parses as Universal Dependencies trees."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from viscon.annotate.interface import Token
from viscon.annotate.parsers.shards import TOKENS, WORD_COLUMNS

__all__ = ["TOKENS", "read_trees"]


def read_trees(paths: Iterable[Path]) -> Iterator[tuple[str, list[Token]]]:
    """Every caption's id and words, once. An empty caption has no words; any other has exactly one root."""
    for path in paths:
        for caption_id, *columns in TOKENS.read(path).select("caption_id", *WORD_COLUMNS).iter_rows():
            words = [Token(id, *word) for id, word in enumerate(zip(*columns, strict=True), 1)]
            yield caption_id, [word._replace(deprel="root") if word.head == 0 else word for word in words]
