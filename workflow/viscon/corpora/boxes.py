"""Boxes and their classes: COCO's instances files, and Flickr30k Entities."""

import re
import sys
from collections.abc import Iterator
from xml.etree import ElementTree

from viscon.core.errors import UserError
from viscon.corpora.coco import picture_files, picture_of
from viscon.corpora.formats import MAIN
from viscon.corpora.json_stream import list_items
from viscon.corpora.members import Member, Members
from viscon.corpora.records import Box, Options
from viscon.corpora.text import field, read_text

_PHRASE = re.compile(r"\[/EN#([0-9]+)/([a-z]+)")


def read_coco_boxes(members: Members, options: Options) -> Iterator[Box]:
    for member in members[MAIN]:
        yield from _coco_boxes(member, options.collection)


def _coco_boxes(member: Member, collection: str) -> Iterator[Box]:
    """The file is streamed: as Python objects, its outlines would take gigabytes."""
    label = member.label
    classes: dict[str, str] = {}
    boxes: list[tuple[str, str, bool]] = []
    images = []
    for key, item in list_items(member):
        if key == "annotations":
            place = f"{label}, annotation {len(boxes) + 1}"
            picture, category = (sys.intern(field(item, name, str, place)) for name in ("image_id", "category_id"))
            boxes.append((picture, category, item.get("iscrowd") in ("1", "1.0", "true", True)))
        elif key == "categories":
            place = f"{label}, category {len(classes) + 1}"
            classes[field(item, "id", str, place)] = field(item, "name", str, place)
        elif key == "images" and collection != "coco":
            images.append(item)
    files = picture_files(images, collection, label)
    for number, (picture, category, is_crowd) in enumerate(boxes, 1):
        place = f"{label}, annotation {number}"
        name = classes.get(category.removesuffix(".0"), classes.get(category))
        if name is None:
            raise UserError(f"{place}: the category_id {category[:60]!r} is not among the 'categories'. Add it there.")
        yield Box(picture_of(picture, files, place), name, is_crowd)


def read_entities(members: Members, options: Options) -> Iterator[Box]:
    """A box's class is the first type of the first phrase that refers to it."""
    types: dict[str, dict[str, str]] = {}
    for member in members["sentences"]:
        types[_stem(member)] = dict(reversed(_PHRASE.findall(read_text(member))))
    for member in members[MAIN]:
        picture = _stem(member)
        if picture not in types:
            raise UserError(f"{member.label} has no Sentences/{picture}.txt. Let `path` hold both folders.")
        try:
            annotation = ElementTree.fromstring(read_text(member).lstrip())
        except ElementTree.ParseError as error:
            raise UserError(f"{member.label}: not valid XML ({error}). Get a new copy.") from None
        for thing in annotation.iterfind("object"):
            chains = [(name.text or "").strip() for name in thing.iterfind("name")]
            kind = next((types[picture][chain] for chain in chains if chain in types[picture]), "unnamed")
            yield from (Box(picture, kind) for _ in thing.iterfind("bndbox"))


def _stem(member: Member) -> str:
    return member.name.rpartition(".")[0]
