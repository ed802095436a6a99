"""Pascal Sentences: its web page, or a scrape of it as a text file per picture or as one JSON object."""

import re
from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.corpora.formats import MAIN
from viscon.corpora.gallery import parse_gallery
from viscon.corpora.members import Members
from viscon.corpora.records import Caption, Options
from viscon.corpora.text import filled_lines, parse_json, read_text, texts

_SENTENCE_FILE = re.compile(r"([0-9]{4}_[0-9]{6})\.?txt", re.IGNORECASE)  # one downloader omits the dot


def read_pascal(members: Members, options: Options) -> Iterator[Caption]:
    for member in members[MAIN]:
        text, label = read_text(member, options.encoding), member.label
        if name := _SENTENCE_FILE.fullmatch(member.name):
            yield from (Caption(f"{label}, line {number}", name[1], line) for number, line in filled_lines(text))
        elif text.lstrip().startswith("{"):
            for picture, record in parse_json(text.strip(), label).items():
                place = f"{label}, {picture[:60]!r}"
                yield from (Caption(place, picture, caption) for caption in texts(record, "captions", place))
        elif gallery := parse_gallery(text, label):
            for address, captions in gallery:
                yield from (Caption(f"{label}, {address[:60]!r}", address, caption) for caption in captions)
        else:
            raise UserError(f"{label} is not the page of Pascal Sentences: it has no table of pictures. Check `path`.")
