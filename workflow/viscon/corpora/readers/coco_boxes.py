"""Boxes and their classes in the layout of COCO's instances files."""

import codecs
import json
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any

import ijson

from viscon.corpora.discovery import Files
from viscon.corpora.formats import MAIN
from viscon.corpora.readers.coco import picture_files, picture_of
from viscon.corpora.records import Box, Options
from viscon.io import limits
from viscon.io.input_file import InputFile
from viscon.io.json_values import field
from viscon.runtime.errors import UserError

_KEYS = {
    "annotations": ("image_id", "category_id", "iscrowd"),
    "categories": ("id", "name"),
    "images": ("id", "file_name"),
}


def read(files: Files, options: Options) -> Iterator[Box]:
    for file in files[MAIN]:
        lists, label = _lists(file), file.label
        classes = {}
        for number, category in enumerate(lists["categories"], 1):
            place = f"{label}, category {number}"
            classes[field(category, "id", str, place)] = field(category, "name", str, place)
        names = picture_files(lists["images"], options.collection, label)
        for number, box in enumerate(lists["annotations"], 1):
            place = f"{label}, annotation {number}"
            picture, kind = (field(box, key, str, place) for key in ("image_id", "category_id"))
            name = classes.get(kind.removesuffix(".0"), classes.get(kind))
            if name is None:
                raise UserError(f"{place}: the category_id {kind[:60]!r} is not among the 'categories'. Add it there.")
            yield Box(picture_of(picture, names, place), name, box.get("iscrowd") in ("1", "1.0", "true", True))


def _lists(file: InputFile) -> dict[str, list[dict[str, Any]]]:
    """The values that we need, with numbers as text. As Python objects, the outlines would take gigabytes."""
    chunks = file.chunks(limits.BOX_FILE_BYTES)
    start = next(chunks, b"")
    text = codecs.iterdecode(chain([start], chunks), json.detect_encoding(start))
    lists: dict[str, list[dict[str, Any]]] = {name: [] for name in _KEYS}
    item: dict[str, Any] = {}
    depth, name, key = 0, "", ""
    sys.set_int_max_str_digits(0)  # ijson's C parser crashes on a number that int() refuses
    try:
        # Not ijson.parse or items: their paths take gigabytes in a deeply nested file.
        for event, value in ijson.basic_parse(ijson.from_iter(part.encode() for part in text)):
            if event in ("end_map", "end_array"):
                depth -= 1
            elif event == "map_key":
                name, key = (value, "") if depth == 1 else (name, sys.intern(value))
            else:
                if depth == 2 and name in lists:
                    lists[name].append(item := {})
                elif depth == 3 and key in _KEYS.get(name, ()):
                    item[key] = sys.intern(str(value)) if event == "number" else value
                depth += event in ("start_map", "start_array")
    except UnicodeError:
        raise UserError(f"{file.label} is not UTF-8 text. Save it as UTF-8.") from None
    except (ijson.JSONError, ArithmeticError) as error:
        cause = " ".join(str(error).replace("(right here) ------^", "").split())[:200]
        raise UserError(f"{file.label}: not valid JSON ({cause}). Check `path`, or get a complete copy.") from None
    return lists
