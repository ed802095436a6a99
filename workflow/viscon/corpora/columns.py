"""Finds the columns of a table from the names in its header."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from viscon.domain.language_codes import listed_code
from viscon.runtime.errors import UserError

# Names without case, spaces and punctuation, in tiers: a name of an earlier tier wins.
_NAMES = {
    "image_id": [
        "imageid",
        "imgid pictureid photoid filename imagename imagefile imagefilename imagepath filepath imgname imgpath "
        "picturename photoname dateiname 文件名 ファイル名",
        "image img picture photo file path images bild datei foto 图片 图像 画像",
        "id",
    ],
    "language": ["language", "lang languagecode langcode lng locale sprache 语言 言語"],
    "origin": ["origin"],
    "source_caption": ["sourcecaption", "sourcetext translatedfrom"],
    "scene": [],  # only when the config names it
}
_CAPTION_NAMES = [
    "captions|caption",
    "captiontext|imagecaption|imagedescription|descriptions|description|desc|text|sentences|sentence"
    "|beschreibung|bildbeschreibung|描述|キャプション|説明",
]
_NOT_LANGUAGES = ("id", "no", "ind", "per", "cat", "lit", "nb")  # as in caption_id


@dataclass(frozen=True)
class Columns:
    """Positions in a row."""

    image_id: int
    captions: dict[int, str | None]  # each with the language that its header names
    language: int | None
    origin: int | None
    source_caption: int | None
    scene: int | None

    @property
    def used(self) -> set[int]:
        single = (self.image_id, self.language, self.origin, self.source_caption, self.scene)
        return {position for position in single if position is not None} | self.captions.keys()


Chosen = Mapping[str, str | list[str]]  # the config's `columns`


def is_header(cells: Sequence[str], chosen: Chosen) -> bool:
    names = [_plain(cell) for cell in cells]
    return bool(_positions(names, "image_id", chosen) and _caption_positions(names, chosen))


def find_columns(cells: Sequence[str], chosen: Chosen, place: str) -> Columns:
    names = [_plain(cell) for cell in cells]
    for role, wanted in chosen.items():
        for name in _listed(wanted):
            if _plain(name) not in names:
                raise UserError(f"{place}: the header has no column '{name}'. Correct `columns.{role}`.")
    single: dict[str, int | None] = {}
    for role in _NAMES:
        positions = _positions(names, role, chosen)
        if len(positions) > 1:
            rivals = " and ".join(repr(cells[position].strip()) for position in positions)
            raise UserError(f"{place}: {rivals} may each be the {role}. Rename one, or choose with `columns.{role}`.")
        single[role] = positions[0] if positions else None
    captions = _caption_positions(names, chosen)
    kinds = {_caption_kind(names[position]) for position in captions}
    if len(kinds) > 1 and "caption" not in chosen:
        rivals = " and ".join(repr(cells[position].strip()) for position in captions)
        raise UserError(f"{place}: {rivals} may each be the caption. Choose one or several with `columns.caption`.")
    picture = single.pop("image_id")
    assert picture is not None
    return Columns(image_id=picture, captions=captions, **single)


def _plain(name: str) -> str:
    """Lower case, with _ between words. A remark in brackets at the end is a further word."""
    name = unicodedata.normalize("NFKC", name[:200])
    return "_".join(re.findall(r"[^\W_]+", name.casefold())) if "," not in name or len(name) < 60 else ""


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _free(names: list[str], role: str, chosen: Chosen) -> list[tuple[int, str]]:
    """The named columns that the config does not give to another role."""
    taken = {_plain(name) for other, wanted in chosen.items() if other != role for name in _listed(wanted)}
    return [(position, name) for position, name in enumerate(names) if name and name not in taken]


def _positions(names: list[str], role: str, chosen: Chosen) -> list[int]:
    if role in chosen:
        wanted = [_plain(name) for name in _listed(chosen[role])]
        return [position for position, name in enumerate(names) if name and name in wanted]
    free = _free(names, role, chosen)
    tiers = ([position for position, name in free if name.replace("_", "") in tier.split()] for tier in _NAMES[role])
    return next(filter(None, tiers), [])


def _caption_positions(names: list[str], chosen: Chosen) -> dict[int, str | None]:
    if "caption" in chosen:
        return {position: _named_language(names[position]) for position in _positions(names, "caption", chosen)}
    free = _free(names, "caption", chosen)
    tiers = [*_CAPTION_NAMES, "comment"] if "comment_number" in names else _CAPTION_NAMES  # Kaggle's Flickr30k
    for tier in tiers:
        found = {position: name for position, name in free if re.fullmatch(tier, _caption_kind(name))}
        languages = {position: _named_language(name) for position, name in found.items()}
        # Beside a plain caption column, caption_en is a gloss.
        plain = {position: None for position, language in languages.items() if language is None}
        if found:
            return dict(plain or languages)
    return {}


def _words(name: str) -> list[str]:
    return [word for word in re.split(r"[_0-9]+", name) if word]


def _named_language(name: str) -> str | None:
    codes = (listed_code(word) for word in _words(name) if word not in _NOT_LANGUAGES)
    return next(filter(None, codes), None)


def _caption_kind(name: str) -> str:
    """A name less its number and language: `caption` for caption_2_de."""
    return "".join(word for word in _words(name) if word in _NOT_LANGUAGES or not listed_code(word))
