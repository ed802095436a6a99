"""AIC-ICC: a JSON list of pictures, each with its captions."""

from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.corpora.formats import MAIN
from viscon.corpora.members import Members
from viscon.corpora.records import Caption, Options
from viscon.corpora.text import field, parse_json, read_text, texts


def read_aic(members: Members, options: Options) -> Iterator[Caption]:
    for member in members[MAIN]:
        records = parse_json(read_text(member, options.encoding), member.label)
        if not isinstance(records, list):
            raise UserError(f"{member.label}: expected a JSON list of pictures. Check `path` and `format`.")
        for number, record in enumerate(records, 1):
            place = f"{member.label}, record {number}"
            picture = field(record, "image_id", str, place)
            yield from (Caption(place, picture, text) for text in texts(record, "caption", place))
