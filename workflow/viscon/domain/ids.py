"""The one canonical id of a picture, from a file's name or from a corpus's reference to it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from viscon.runtime.errors import UserError

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif")

# Collections whose releases name one picture in several ways. The group is the id.
_RELEASE_NAMES = {
    "flickr": re.compile(r"0*([0-9]+)(?:_[0-9a-f]{6,10})?"),
    "coco": re.compile(r"(?:COCO_[a-z]+20[0-9]{2}_)?0*([0-9]+)", re.IGNORECASE),
}
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+")
# Without a point or a sign, as in 12e45, it is a hexadecimal name.
_SCIENTIFIC = re.compile(r"([1-9])(?:[.,]([0-9]+)[eE]\+?|[eE]\+)([0-9]{1,3})")
_SPREADSHEET_DIGITS = 15


def is_picture_name(path: str) -> bool:
    """Whether a path names a picture, and not what macOS or a hidden folder keeps beside it."""
    *folders, name = path.replace("\\", "/").split("/")
    return name.lower().endswith(PICTURE_SUFFIXES) and not name.startswith(".") and "__MACOSX" not in folders


def image_id(collection: str, file_name: str) -> str:
    """The name without folders and picture extension. Leading zeros stay, except in Flickr's and COCO's numbers."""
    name = unicodedata.normalize("NFC", file_name).replace("\\", "/").rpartition("/")[2].strip()
    if name.lower().endswith(PICTURE_SUFFIXES):
        name = name.rpartition(".")[0].strip()
    if collection in _RELEASE_NAMES and (release := _RELEASE_NAMES[collection].fullmatch(name)):
        return release[1]
    return name


def has_release_names(collection: str) -> bool:
    """Whether the collection's ids are numbers, which need no matching against its files."""
    return collection in _RELEASE_NAMES


class IdMatcher:
    """Gives the id of the picture that a table's cell means, after a spreadsheet program may have changed it."""

    def __init__(self, collection: str, file_names: Iterable[str] = ()) -> None:
        self._collection = collection
        self._ids = {image_id(collection, name) for name in file_names}
        self._similar: dict[str, list[str]] = defaultdict(list)
        for known in sorted(self._ids):
            self._similar[_loosely(known)].append(known)

    def match(self, cell: str) -> str:
        name = image_id(self._collection, cell)
        if name in self._ids:
            return name
        if not cell.strip().lower().endswith(PICTURE_SUFFIXES):
            name = image_id(self._collection, _as_typed(name))
        similar = self._similar.get(_loosely(name), [])
        if name in self._ids or not similar:
            return name
        if len(similar) > 1:
            raise UserError(
                f"the id '{cell}' may mean the pictures {' or '.join(similar)}. Write it as its file has it."
            )
        return similar[0]


def _loosely(name: str) -> str:
    return name.lstrip("0") if name.isdecimal() else name.casefold()


def _as_typed(name: str) -> str:
    """Undo the formatting of a whole number."""
    if whole := _WHOLE_NUMBER.fullmatch(name):
        return whole[1]
    if scientific := _SCIENTIFIC.fullmatch(name):
        digits, length = scientific[1] + (scientific[2] or ""), int(scientific[3]) + 1
        if len(digits) < length or length > _SPREADSHEET_DIGITS or digits[length:].strip("0"):
            raise UserError(
                f"the id '{name}' is a number in scientific notation, which has lost digits. "
                "Format the column as text and enter the ids again."
            )
        return digits[:length]
    return name
