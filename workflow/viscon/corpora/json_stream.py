"""Reads the lists of a large JSON object item by item, in one pass and in little memory."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from viscon.core.errors import UserError
from viscon.corpora import limits
from viscon.corpora.members import Member
from viscon.corpora.text import declared_encoding

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_SPACE = re.compile(r"[\s\x1a\ufeff]*")
_VALUE_ENDS = re.compile(r"[\s,:\]}]")


def list_items(member: Member) -> Iterator[tuple[str, Any]]:
    """Each item of each top-level list, with the list's key. Numbers stay text."""
    stream = _Stream(member)
    for _ in stream.elements("{", "}"):
        key = stream.value()
        stream.take(":")
        if stream.peek() == "[":
            for _ in stream.elements("[", "]"):
                yield str(key), stream.value()
        else:
            stream.value()
    if stream.peek():
        raise stream.fault("there is more after the object")


class _Stream:
    def __init__(self, member: Member) -> None:
        self._label = member.label
        self._chunks = member.chunks(limits.BOX_FILE_BYTES)
        self._decoder: codecs.IncrementalDecoder | None = None
        self._text, self._at, self._line = "", 0, 1

    def elements(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each element, which the caller must then read."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take(f",{closing}") == ",":
            yield

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._refill():
                return self._text[self._at : self._at + 1]

    def take(self, expected: str) -> str:
        character = self.peek()
        if not character or character not in expected:
            raise self.fault(f"expected {' or '.join(expected)}")
        self._at += 1
        return character

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                cause = "expected , or a closing bracket"
                if _VALUE_ENDS.match(self._text, end):  # or else a number may go on in the next chunk
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                cause = error.msg
            except RecursionError:
                raise self.fault("it is nested too deeply") from None
            if len(self._text) - self._at > limits.JSON_ITEM_CHARACTERS or not self._refill():
                raise self.fault(cause)

    def fault(self, cause: str) -> UserError:
        line = self._line + self._text.count("\n", 0, self._at)
        return UserError(f"{self._label}, line {line}: not valid JSON ({cause}). Check `path`, or get a complete copy.")

    def _refill(self) -> bool:
        """Drop what has been read, and at least double the rest, so that a long item is not parsed too often."""
        self._line += self._text.count("\n", 0, self._at)
        parts = [self._text[self._at :]]
        added = 0
        while added <= len(parts[0]) and (chunk := next(self._chunks, None)):
            self._decoder = self._decoder or codecs.getincrementaldecoder(declared_encoding(chunk[:4]) or "utf-8")()
            try:
                parts.append(self._decoder.decode(chunk))
            except UnicodeError:
                raise UserError(f"{self._label} is not UTF-8 text. Save it as UTF-8.") from None
            added += len(parts[-1])
        self._text, self._at = "".join(parts), 0
        return added > 0
