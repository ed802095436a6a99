"""Flickr8k-CN: captions written in Chinese, and translations that carry their source's number."""

from collections.abc import Iterator

from viscon.corpora.discovery import Files
from viscon.corpora.formats import MAIN
from viscon.corpora.readers._keyed_lines import keyed_files
from viscon.corpora.records import TRANSLATED, Options, RawCaption


def read(files: Files, options: Options) -> Iterator[RawCaption]:
    for line in keyed_files(files[MAIN], options, "zhc"):
        yield RawCaption(line.place, line.picture, line.text)
    english = {(en.picture, en.number): en.text for en in keyed_files(files["translated_sources"], options, "enc")}
    for line in keyed_files(files[TRANSLATED], options, "zhm"):
        source = english.get((line.picture, line.number))
        yield RawCaption(line.place, line.picture, line.text, origin=TRANSLATED, source=source)
