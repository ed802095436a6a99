"""Reads stored parses as Universal Dependencies trees.

Labels are mapped and known faults repaired here, not when parsing, so that an improvement never parses again.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from viscon.annotate.interface import Token
from viscon.annotate.parsers.shards import TOKENS, WORD_COLUMNS
from viscon.annotate.trees import chinese, clearnlp, ctb, english, german, japanese, tiger
from viscon.annotate.trees.tree import Tree, Word

__all__ = ["TOKENS", "read_trees"]

_TO_UNIVERSAL = {"clearnlp": clearnlp.to_universal, "tiger": tiger.to_universal, "ctb": ctb.to_universal}
# Each repair reads the tags of one family of models. Stanza's trees stay as they are, as in the paper.
_REPAIRS = {
    ("spacy", "en", "clearnlp"): english.repair,
    ("spacy", "de", "tiger"): german.repair,
    ("spacy", "zh", "ctb"): chinese.repair,
    ("spacy", "ja", "ud"): japanese.repair,
}


def read_trees(paths: Iterable[Path]) -> Iterator[tuple[str, list[Token]]]:
    """Every caption's id and words, once. An empty caption has no words; any other has exactly one root."""
    last_parse, tokens = None, list[Token]()
    for path in paths:
        rows = TOKENS.read(path).select("caption_id", "parser", "language", "scheme", *WORD_COLUMNS)
        for caption_id, *parse in rows.iter_rows():
            if parse != last_parse:  # identical captions are stored side by side
                last_parse, tokens = parse, _universal_tokens(*parse)
            yield caption_id, list(tokens)


def _universal_tokens(parser: str, language: str, scheme: str, *columns: Sequence[Any]) -> list[Token]:
    *labels, heads, deprels = columns
    words = [Word(*fields) for fields in zip(*labels, deprels, strict=True)]
    if not words:
        return []
    for word, head in zip(words, heads, strict=True):
        word.head = words[head - 1] if head else None
    tree = Tree(words)
    if scheme != "ud":
        _TO_UNIVERSAL[scheme](tree)
    if repair := _REPAIRS.get((parser, language, scheme)):
        repair(tree)
    return tree.tokens()
