"""Flickr8k and Flickr30k: the publishers' token files, Kaggle's two tables and Karpathy's JSON."""

import re
from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.corpora.coco import json_captions
from viscon.corpora.formats import MAIN
from viscon.corpora.keyed import KEYED_LINE, keyed_lines, unquoted
from viscon.corpora.members import Member, Members
from viscon.corpora.records import Caption, Options
from viscon.corpora.table import read_table
from viscon.corpora.text import filled_lines, parse_json, read_text

_BAR_HEADER = re.compile(r"\s*image_name\s*\|\s*comment_number\s*\|\s*comment\s*", re.IGNORECASE)
# One row of Kaggle's Flickr30k lacks its second bar.
_BAR_ROW = re.compile(r"([^|]+)\|\s*+[0-9]++(?:\s*+\||\s)(.*)")
# Flickr8k has captions for a file "NAME.jpg.1" that it does not hold.
_STRAY_DOWNLOAD = re.compile(r"(.*\.jpg)\.[0-9]+")


def read_flickr(members: Members, options: Options) -> Iterator[Caption]:
    for member in members[MAIN]:
        for caption in _captions(member, options):
            if stray := _STRAY_DOWNLOAD.fullmatch(caption.picture):
                yield caption._replace(picture=stray[1], problem="not a picture of the corpus")
            else:
                yield caption


def _captions(member: Member, options: Options) -> Iterator[Caption]:
    text = read_text(member, options.encoding)
    first = text.lstrip().partition("\n")[0]
    if first.startswith("{"):
        yield from json_captions(parse_json(text, member.label), member.label, options)
    elif _BAR_HEADER.fullmatch(first):
        yield from _bar_rows(text, member.label)
    elif any(KEYED_LINE.fullmatch(line) and "." in line.partition("#")[0] for line in text.split("\n", 20)[:20]):
        yield from (Caption(line.place, line.picture, line.text) for line in keyed_lines(text, member.label, "enc"))
    else:
        yield from read_table({MAIN: [member]}, options)


def _bar_rows(text: str, label: str) -> Iterator[Caption]:
    for number, line in filled_lines(text):
        place = f"{label}, line {number}"
        if row := _BAR_ROW.fullmatch(line):
            yield Caption(place, row[1].strip(), unquoted(row[2]))
        elif not _BAR_HEADER.fullmatch(line) and line.strip("| \t"):
            raise UserError(f"{place}: expected 'picture| number| caption', not {line[:60]!r}. Mend the line.")
