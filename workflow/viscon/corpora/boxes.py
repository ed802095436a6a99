"""Boxes and their classes: COCO's instances files, and Flickr30k Entities."""

import codecs
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import ijson

from viscon.core.errors import UserError
from viscon.corpora import limits
from viscon.corpora.coco import picture_files, picture_of
from viscon.corpora.formats import MAIN
from viscon.corpora.members import Member, Members
from viscon.corpora.records import Box, Options
from viscon.corpora.text import declared_encoding, field, read_text

_PHRASE = re.compile(r"\[/EN#([0-9]+)/([a-z]+)")


def read_coco_boxes(members: Members, options: Options) -> Iterator[Box]:
    """The file is streamed once for each of its lists: as Python objects, its outlines would take gigabytes."""
    for member in members[MAIN]:
        label = member.label
        classes = {
            field(category, "id", str, label): field(category, "name", str, label).strip()
            for category in _items(member, "categories", "id", "name")
        }
        images = None if options.collection == "coco" else list(_items(member, "images", "id", "file_name"))
        files = picture_files(images, options.collection, label)
        for number, box in enumerate(_items(member, "annotations", "image_id", "category_id", "iscrowd"), 1):
            place = f"{label}, annotation {number}"
            category = field(box, "category_id", str, place)
            if category not in classes:
                raise UserError(f"{place}: the category_id {category} is not among the 'categories'. Add it there.")
            picture = picture_of(field(box, "image_id", str, place), files, place)
            yield Box(picture, classes[category], box.get("iscrowd", "").lower() in ("1", "true"))


def _items(member: Member, name: str, *keys: str) -> Iterator[dict[str, str]]:
    """Some values, as text, of each object in a top-level list."""
    items = ijson.sendable_list()
    parser = ijson.items_coro(items, f"{name}.item", use_float=True)
    try:
        for chunk in _utf8_chunks(member):
            parser.send(chunk)
            yield from (_picked(item, keys) for item in items)
            items.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0][:80]
        raise UserError(f"{member.label}: not valid JSON in UTF-8 ({cause}). Get a complete copy.") from None


def _picked(item: Any, keys: tuple[str, ...]) -> dict[str, str]:
    values = {key: item.get(key) for key in keys} if isinstance(item, dict) else {}
    return {
        key: str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        for key, value in values.items()
        if isinstance(value, str | int | float)
    }


def _utf8_chunks(member: Member) -> Iterator[bytes]:
    decoder = None
    for chunk in member.chunks(limits.BOX_FILE_BYTES):
        decoder = decoder or codecs.getincrementaldecoder(declared_encoding(chunk[:4]) or "utf-8")()
        if text := decoder.decode(chunk):
            yield text.encode()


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
