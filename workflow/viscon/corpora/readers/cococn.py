"""COCO-CN. COCO does not number a picture's captions, so a translation's number does not tell its source."""

from collections.abc import Iterator

from viscon.corpora.discovery import Files
from viscon.corpora.formats import MAIN
from viscon.corpora.readers._keyed_lines import keyed_files
from viscon.corpora.records import ORIGINAL, TRANSLATED, Options, RawCaption


def read(files: Files, options: Options) -> Iterator[RawCaption]:
    for role, origin in ((MAIN, ORIGINAL), (TRANSLATED, TRANSLATED)):
        for line in keyed_files(files[role], options):
            yield RawCaption(line.place, line.picture, line.text, origin=origin)
