"""Decodes text and JSON files. An encoding is never guessed."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from viscon.core.errors import UserError
from viscon.corpora.members import Member

T = TypeVar("T")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Not str.splitlines, which also splits at characters that may stand inside a caption.
_LINE_END = re.compile(r"\r+\n|\r")
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


def declared_encoding(start: bytes) -> str | None:
    """The encoding that a file's first bytes prove."""
    if marked := next((name for mark, name in _MARKS if start.startswith(mark)), None):
        return marked
    if re.match(rb"(?:[^\0]\0){2}", start):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", start) else None


def decode(data: bytes, label: str, encoding: str | None = None) -> str:
    """The text, with \\n for every kind of line end."""
    declared = declared_encoding(data[:4])
    used = declared or encoding or "utf-8"
    try:
        text = data.decode(used)
    except UnicodeDecodeError as error:
        line = _LINE_END.sub("\n", error.object[: error.start].decode(error.encoding, "replace")).count("\n") + 1
        raise UserError(
            f"{label}, line {line}: the text is not valid {used.upper().removesuffix('-SIG')}. Save the file as UTF-8, "
            "or set the corpus's `encoding`: cp1252 (Western), gb18030 (Chinese) or cp932 (Japanese), for example."
        ) from None
    except (LookupError, ValueError):
        raise UserError(f"{label}: `encoding: {used}` is not known. Try cp1252, gb18030 or cp932.") from None
    if used == encoding and not data.isascii() and (as_utf8 := _as_utf8(data)) not in (None, text):
        raise UserError(f"{label} is UTF-8, and {encoding} would garble it ({as_utf8[:30]!r}). Remove `encoding`.")
    # A mark also stands wherever two files were joined, and DOS ended files with Ctrl-Z.
    text = _LINE_END.sub("\n", text).replace("\ufeff", "").removesuffix("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"{label}, line {line}: a NUL byte, so this is not text. Check `path` and `encoding`.")
    return text


def _as_utf8(data: bytes) -> Any:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def read_text(member: Member, encoding: str | None = None) -> str:
    return decode(member.read(), member.label, encoding)


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def parse_json(text: str, label: str, first_line: int = 1) -> Any:
    """Numbers stay text, so that ids keep their digits. NaN is null."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda name: None, strict=False)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{label}, line {first_line + error.lineno - 1}: not valid JSON ({error.msg}, column {error.colno}). "
            "Mend it there, or get a complete copy."
        ) from None
    except RecursionError:
        raise UserError(f"{label}, line {first_line}: the JSON is nested too deeply. Check `path`.") from None


def field(record: Any, key: str, kind: type[T], place: str) -> T:
    """A required value of a JSON object."""
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise UserError(f"{place}: expected '{key}' with {_KINDS[kind]} in it. Check the file, `path` and `format`.")
    return value


def texts(record: Any, key: str, place: str) -> list[str]:
    """The captions under a key: one, or a list. A null is an empty caption."""
    values = record.get(key, {}) if isinstance(record, dict) else {}
    values = values if isinstance(values, list) else [values]
    if not all(value is None or isinstance(value, str) for value in values):
        raise UserError(f"{place}: expected '{key}' with text in it. Check the file, `path` and `format`.")
    return [value or "" for value in values]
