"""Crossmodal-3600: a JSON object per picture, with its captions under each language's code."""

from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.corpora.formats import MAIN
from viscon.corpora.members import Members
from viscon.corpora.records import Caption, Options
from viscon.corpora.text import field, filled_lines, parse_json, read_text, texts


def read_xm3600(members: Members, options: Options) -> Iterator[Caption]:
    for member in members[MAIN]:
        present: set[str] = set()
        for number, line in filled_lines(read_text(member, options.encoding)):
            place = f"{member.label}, line {number}"
            record = parse_json(line, member.label, number)
            picture = field(record, "image/key", str, place)
            present.update(key for key, value in record.items() if isinstance(value, dict))
            for language in options.languages:
                if record.get(language) is not None:
                    for text in texts(record[language], "caption", f"{place}, {language}"):
                        yield Caption(place, picture, text, language)
        if absent := [language for language in options.languages if language not in present]:
            raise UserError(
                f"{member.label} has no captions in {', '.join(absent)}. "
                f"Set the corpus's `languages` to some of its own: {', '.join(sorted(present)) or 'none'}."
            )
