"""A table of the user's own captions. The manual says what it may look like."""

import logging
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from viscon.corpora.columns import Columns, find_columns, is_header
from viscon.corpora.discovery import Files
from viscon.corpora.formats import MAIN
from viscon.corpora.records import ORIGINAL, TRANSLATED, Options, RawCaption
from viscon.domain.ids import IdMatcher, is_picture_name
from viscon.domain.language_codes import language_code
from viscon.io.table_parts import InputTable, TableRequest, cell_text
from viscon.io.table_reader import read_table
from viscon.runtime.errors import UserError

_ORIGINS = {"": ORIGINAL, ORIGINAL: ORIGINAL, TRANSLATED: TRANSLATED, "translation": TRANSLATED}
_LOST_CHARACTERS = re.compile(r"[^A-Za-z\x80-\U0010ffff]*")
_UTF8_AS_WESTERN = re.compile("Ã[\x80-¿Ÿ„–œ]|â€|[ä-é][\x80-¿Œ-™]{2}")


def read(files: Files, options: Options) -> Iterator[RawCaption]:
    for file in files[MAIN]:
        yield from table_captions(read_table(file, table_request(options)), options)


def table_request(options: Options) -> TableRequest:
    picture, caption = (options.columns.get(role, role) for role in ("image_id", "caption"))
    return TableRequest(
        lambda cells: is_header(cells, options.columns),
        f"columns for pictures ({picture}) and captions ({caption})",
        "Add a header, or set `columns: {image_id: ..., caption: ...}` or `delimiter`.",
        **{key: getattr(options, key) for key in ("encoding", "delimiter", "quoted", "sheet")},
    )


def table_captions(table: InputTable, options: Options) -> list[RawCaption]:
    reader = _RowReader(table.header, f"{table.label} {table.header_number}", options, table.delimiter is not None)
    captions = [each for number, cells in table.rows for each in reader.captions(cells, f"{table.label} {number}")]
    _refuse_garbled(captions)
    return captions


class _RowReader:
    def __init__(self, header: list[str], place: str, options: Options, is_delimited: bool) -> None:
        self._header = [name.strip() for name in header]
        self._columns: Columns = find_columns(header, options.columns, place)
        self._language = options.languages[0] if options.languages else None
        self._language_code = cache(partial(language_code, own=options.own_languages))
        self._is_delimited = is_delimited
        self._width = max(position for position, name in enumerate(self._header) if name) + 1
        self._match = cache(IdMatcher(options.collection, options.picture_names).match)
        self._spellings: dict[str, dict[str, str]] = {}
        if self._columns.language is None and not self._language and not all(self._columns.captions.values()):
            raise UserError(
                f"{place}: the header has no language column. Set the corpus's `language`, such as `language: en`, "
                "or name the column with `columns.language`."
            )
        if unused := [name for at, name in enumerate(self._header) if name and at not in self._columns.used]:
            logging.info("%s: these columns are not read: %s", place, ", ".join(unused))

    def captions(self, cells: list[Any], place: str) -> Iterator[RawCaption]:
        bare = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
        if all(cell in (None, "") for cell in bare) or bare == self._header:  # joined files repeat their header
            return
        if self._is_delimited:
            self._check_width(bare, place)
        columns = self._columns
        picture = self._picture(self._text(bare, columns.image_id, place), place)
        written = [
            (text, language)
            for position, language in columns.captions.items()
            for text in self._texts(bare, position, place)
            if text.strip()
        ]
        stated = self._text(bare, columns.language, place)
        origin = _ORIGINS.get(self._text(bare, columns.origin, place).lower())
        if origin is None:
            raise UserError(
                f"{place}: the origin is {self._text(bare, columns.origin, place)[:40]!r}, but must be original or "
                "translated. If that column means something else, rename it."
            )
        source = self._text(bare, columns.source_caption, place) if origin == TRANSLATED else None
        scene = self._text(bare, columns.scene, place)
        for text, language in written:
            spoken = self._one_language(language, stated, place)
            yield RawCaption(place, picture, text, spoken, origin, source, scene=scene)
        if not written:
            yield RawCaption(place, picture, "", self._one_language(None, stated, place) if stated else "und", origin)

    def _check_width(self, cells: list[str], place: str) -> None:
        if any(cells[self._width :]):
            raise UserError(
                f"{place}: the row has {len(cells)} cells, but the header has {self._width}. "
                "Put a caption that contains the delimiter in quotation marks, or check `delimiter` and `quoted`."
            )
        if len(cells) <= max(self._columns.image_id, min(self._columns.captions)):
            raise UserError(
                f"{place}: the row {' '.join(cells)[:60]!r} has {len(cells)} of the header's {self._width} cells. "
                "Remove it if it is a note. Put a caption with a line break in quotation marks."
            )

    def _text(self, cells: list[Any], position: int | None, place: str) -> str:
        if position is None or position >= len(cells):
            return ""
        return cell_text(cells[position], self._header[position], place)

    def _texts(self, cells: list[Any], position: int, place: str) -> list[str]:
        if position < len(cells) and isinstance(cells[position], list):
            return [cell_text(item, self._header[position], place) for item in cells[position]]
        return [self._text(cells, position, place)]

    def _picture(self, cell: str, place: str) -> str:
        if not cell:
            raise UserError(f"{place}: the cell under '{self._header[self._columns.image_id]}' is empty. Fill it in.")
        try:
            picture = self._match(cell)
        except UserError as error:
            raise UserError(f"{place}: {error}") from None
        folder, _, name = cell.replace("\\", "/").removeprefix("./").rpartition("/")
        extension = name.rpartition(".")[2].lower().replace("jpeg", "jpg") if is_picture_name(name) else ""
        for part, value in (("folder", folder), ("extension", extension)):
            if value:
                first = self._spellings.setdefault(f"{part}/{picture}", {value: cell})
                if value not in first:
                    raise UserError(
                        f"{place}: '{cell}' and '{next(iter(first.values()))}' differ only in their {part}, so both "
                        f"would be the picture '{picture}'. Give each picture a file name of its own."
                    )
        # With an extension, an id such as "a.png" (of a.png.jpg) is not cut again.
        return f"{picture}.jpg" if is_picture_name(picture) else picture

    def _one_language(self, of_column: str | None, stated: str, place: str) -> str:
        try:
            of_row = self._language_code(stated) if stated else None
        except UserError as error:
            raise UserError(f"{place}: {error}") from None
        named = sorted(set(filter(None, (of_column, of_row, self._language))))
        if not named:
            raise UserError(f"{place}: the language is empty. Fill it in, or set the corpus's `language`.")
        if len(named) > 1:
            raise UserError(
                f"{place}: the caption is given as both {' and '.join(named)}. "
                "Let only one of the header, the language column and the corpus's `language` say it."
            )
        return named[0]


def _refuse_garbled(captions: list[RawCaption]) -> None:
    """Catch text that a program destroyed when it opened or saved the file in a legacy encoding."""
    for caption in captions:
        if caption.language in ("zh", "ja") and "???" in caption.text and _LOST_CHARACTERS.fullmatch(caption.text):
            raise UserError(
                f"{caption.place}: the caption is only question marks, as a file's characters become when it is saved "
                "in an encoding that lacks them. Save the original again as CSV UTF-8 or xlsx."
            )
    accented = [caption for caption in captions if not caption.text.isascii()]
    garbled = [caption for caption in accented if _UTF8_AS_WESTERN.search(caption.text)]
    if 2 * len(garbled) > len(accented):
        raise UserError(
            f"{garbled[0].place}: {garbled[0].text[:60]!r} is UTF-8 that was once opened in a Western encoding and "
            "saved again. Import the original as UTF-8 and save it anew."
        )
