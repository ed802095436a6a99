"""Reads CoNLL-U treebanks."""

import gzip
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from viscon.annotate.interface import Token
from viscon.core.errors import UserError

_COLUMNS = 10


def read_conllu(path: Path) -> Iterator[tuple[str, list[Token]]]:
    """Each sentence's text and words. The file may be gzipped."""
    text, words = "", list[Token]()
    for number, line in enumerate(chain(_lines(path), [""]), 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            if key.strip() == "text":
                text = value.strip()
        elif line.strip():
            words.extend(_word(line, len(words) + 1, f"{path}, line {number}"))
        elif words:
            if any(word.head > len(words) for word in words):
                raise UserError(
                    f"{path}, sentence ending at line {number}: a HEAD is not one of its words. Correct it."
                )
            yield text or " ".join(word.text for word in words), words
            text, words = "", []


def _lines(path: Path) -> Iterator[str]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as stream:
            yield from (line.rstrip("\r\n") for line in stream)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise UserError(f"{path} cannot be read ({error}). Give a CoNLL-U file in UTF-8, plain or gzipped.") from error


def _word(line: str, expected_id: int, place: str) -> list[Token]:
    """The line's word; none for a multiword token or an empty node."""
    fields = line.split("\t")
    if len(fields) != _COLUMNS:
        raise UserError(f"{place}: found {len(fields)} columns. CoNLL-U has {_COLUMNS}, separated by tabs.")
    id, text, lemma, upos, xpos, feats, head, deprel = fields[:8]
    if "-" in id or "." in id:
        return []
    if id != str(expected_id) or not head.isdecimal():
        raise UserError(f"{place}: ID must be {expected_id} and HEAD a number. Give a treebank with dependencies.")
    upos, xpos, feats = ("" if value == "_" else value for value in (upos, xpos, feats))
    return [Token(expected_id, text, text if lemma == "_" else lemma, upos, xpos, feats, int(head), deprel)]
