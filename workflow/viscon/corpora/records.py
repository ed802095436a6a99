"""What a reader is given and what it yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from viscon.corpora.columns import Chosen, Columns

ORIGINAL = "original"
TRANSLATED = "translated"
_MOST_PIXELS = 1e9


@dataclass(frozen=True)
class Options:
    """A corpus's settings, named as in the config."""

    collection: str
    languages: Sequence[str] = ()  # empty where the file must say
    own_languages: Mapping[str, str] = field(default_factory=dict)  # lower-case spelling to code
    encoding: str | None = None
    columns: Chosen = field(default_factory=dict)
    where: Mapping[str, Any] = field(default_factory=dict)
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
    slot: str = ""  # of a table: its column, with its number if the cell has several


class Heading(NamedTuple):
    """The header of one file of a table corpus, and what was found in it."""

    file: str
    header: list[str]
    columns: Columns


class TableRow(NamedTuple):
    """What a reader of tables yields in place of captions."""

    heading: Heading
    number: int
    cells: list[str]
    captions: list[RawCaption]
    left_out: str | None = None


class Box(NamedTuple):
    picture: str
    class_name: str
    is_crowd: bool = False
    edges: Sequence[float] | None = None  # left, top, right and bottom, in pixels
    frame: Sequence[float] | None = None  # the picture's width and height


def pixels(values: Any, count: int) -> list[float] | None:
    """A list of `count` finite numbers, or else None: a box without a place can still be counted."""
    try:
        numbers = [float(value) for value in values] if isinstance(values, list) else []
    except (TypeError, ValueError):
        return None
    return numbers if len(numbers) == count and all(abs(number) < _MOST_PIXELS for number in numbers) else None
