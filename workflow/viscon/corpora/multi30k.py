"""Multi30k: files of captions without ids, whose line n belongs to line n of a list of pictures."""

from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.core.ids import is_picture_name
from viscon.corpora.formats import MAIN
from viscon.corpora.members import Member, Members
from viscon.corpora.records import TRANSLATED, Caption, Options
from viscon.corpora.text import read_text

_NO_TRANSLATION = "@@"


def read_multi30k(members: Members, options: Options) -> Iterator[Caption]:
    for member in members[MAIN]:
        listing = _companion(members["pictures"], f"{_split(member)}_images.txt", member)
        for number, (picture, text) in enumerate(_beside_pictures(member, listing, options), 1):
            yield Caption(f"{member.label}, line {number}", picture, text)
    english = {_split(member): member for member in members["translated_sources"]}
    for member in members[TRANSLATED]:
        listing = _companion(members["translated_pictures"], f"{_split(member)}.txt", member)
        source = english.get(_split(member))
        sources = dict(enumerate((text for _, text in _beside_pictures(source, listing, options)), 1)) if source else {}
        for number, (picture, text) in enumerate(_beside_pictures(member, listing, options), 1):
            text = "" if text.strip() == _NO_TRANSLATION else text
            yield Caption(f"{member.label}, line {number}", picture, text, None, TRANSLATED, sources.get(number))


def _split(member: Member) -> str:
    return member.name.partition(".")[0].lower()


def _companion(listings: list[Member], name: str, member: Member) -> Member:
    for listing in listings:
        if listing.name.lower() == name:
            return listing
    raise UserError(
        f"{member.label} has no ids, and image_splits/{name}, which lists its pictures, is not there. "
        "Give the whole Multi30k repository as `path`."
    )


def _beside_pictures(member: Member, listing: Member, options: Options) -> list[tuple[str, str]]:
    pictures = [line.strip() for line in read_text(listing, options.encoding).rstrip().split("\n")]
    for number, picture in enumerate(pictures, 1):
        if not is_picture_name(picture):
            raise UserError(f"{listing.label}, line {number}: {picture[:60]!r} is not a picture's file name. Mend it.")
    lines = read_text(member, options.encoding).removesuffix("\n").split("\n")
    while len(lines) > len(pictures) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(pictures):
        raise UserError(
            f"{member.label} has {len(lines)} lines, but {listing.label} lists {len(pictures)} pictures, "
            "so they cannot be paired. Get unchanged copies of both."
        )
    return list(zip(pictures, lines, strict=True))
