"""What a reader is given and what it yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

ORIGINAL = "original"
TRANSLATED = "translated"


@dataclass(frozen=True)
class Options:
    """A corpus's settings, named as in the config."""

    collection: str
    languages: Sequence[str] = ()  # empty where the file must say
    own_languages: Mapping[str, str] = field(default_factory=dict)  # lower-case spelling to code
    encoding: str | None = None
    columns: Mapping[str, str | list[str]] = field(default_factory=dict)
    delimiter: str | None = None
    quoted: bool | None = None
    sheet: str | None = None
    reader: str | None = None
    picture_names: Sequence[str] = ()


class RawCaption(NamedTuple):
    """A caption as its file has it."""

    place: str  # file and line, for messages
    picture: str  # a file name or an id
    text: str
    language: str | None = None  # None: the corpus's one language
    origin: str = ORIGINAL
    source: str | None = None
    problem: str | None = None  # why it is to be dropped
    scene: str = ""


class Box(NamedTuple):
    picture: str
    class_name: str
    is_crowd: bool = False
