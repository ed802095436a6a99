"""The steps that turn any format into the stored tables of captions and boxes."""

import hashlib
import importlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from viscon.corpora.discovery import open_files
from viscon.corpora.formats import Format
from viscon.corpora.records import ORIGINAL, TRANSLATED, Box, Options, RawCaption
from viscon.domain.cleaning import CONTROL, HALF_CHARACTER, clean
from viscon.domain.ids import image_id
from viscon.io import limits
from viscon.io.schemas import CAPTIONS, DROPPED, OBJECTS
from viscon.runtime.errors import UserError


def read_corpus(
    sources: Sequence[Path],
    original: Path,
    translated: Path,
    dropped: Path,
    corpus: str,
    collection: str,
    format: Mapping[str, Any],
    options: Mapping[str, Any],
    folders: Sequence[str] = (),
    picture_names: Sequence[Path] = (),
    content: str = "",  # a digest of the files in `folders`, there only so that other content reruns the job
) -> None:
    names = [name for listing in picture_names for name in json.loads(listing.read_bytes())]
    settings = Options(collection, picture_names=names, **options)
    kept, left_out = read_captions(corpus, Format(**format), sources, settings, folders)
    for origin, path in ((ORIGINAL, original), (TRANSLATED, translated)):
        CAPTIONS.write(kept.filter(pl.col("origin") == origin), path)
    DROPPED.write(left_out, dropped)
    for origin, language, count in kept.group_by("origin", "language").len().sort(pl.all()).rows():
        logging.info("%d %s captions in %s", count, origin, language)
    for reason, count in left_out["reason"].value_counts(sort=True).rows():
        logging.info("%d dropped: %s", count, reason)


def read_captions(
    corpus: str, layout: Format, sources: Sequence[Path], options: Options, folders: Sequence[str] = ()
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The CAPTIONS and the DROPPED rows of a corpus. Neither depends on the order of its lines."""
    with open_files(sources, folders, layout) as files:
        logging.info("reading %s", ", ".join([file.label for role in files.values() for file in role][:30]))
        kept, dropped = _tabulate(corpus, reader_of(layout)(files, options), options)
    if kept.is_empty():
        raise UserError(f"{', '.join(map(str, [*sources, *folders]))} holds no caption. Check `path` and `format`.")
    return kept.sort("caption_id"), dropped.sort("caption_id")


def read_objects(
    sources: Sequence[Path],
    out: Path,
    collection: str,
    format: Mapping[str, Any],
    folders: Sequence[str] = (),
    content: str = "",
) -> None:
    layout = Format(**format)
    place = ", ".join(map(str, [*sources, *folders]))
    picture, name = cache(partial(_picture_id, collection, place=place)), cache(partial(clean, place=place))
    with open_files(sources, folders, layout) as files:
        boxes = reader_of(layout)(files, Options(collection))
        frame = OBJECTS.frame(
            (collection, picture(box.picture), name(box.class_name), box.is_crowd, *_place(box)) for box in boxes
        )
    if frame.is_empty():
        raise UserError(f"{place} holds no box. Check `path` and `format`.")
    OBJECTS.write(frame.sort(pl.all()), out)
    logging.info("%d boxes in %d pictures", len(frame), frame["image_id"].n_unique())
    logging.info("%d of them lack their edges or their picture's size", len(frame) - len(frame.drop_nulls()))


def _place(box: Box) -> list[float | None]:
    return [*(box.edges or (None,) * 4), *(box.frame or (None,) * 2)]


def _picture_id(collection: str, name: str, place: str) -> str:
    picture = image_id(collection, name)
    if not 0 < len(picture) <= limits.ID_CHARACTERS or CONTROL.search(picture) or HALF_CHARACTER.search(picture):
        raise UserError(f"{place}: {name[:60]!r} cannot be a picture's name. Correct it.")
    return picture


def reader_of(layout: Format) -> Any:
    return importlib.import_module(layout.module).read


def _tabulate(corpus: str, captions: Iterable[RawCaption], options: Options) -> tuple[pl.DataFrame, pl.DataFrame]:
    collection = options.collection
    ids: dict[str, str] = {}
    kept, dropped = [], []
    seen: Counter[str] = Counter()
    for caption in captions:
        if caption.picture not in ids:
            ids[caption.picture] = _picture_id(collection, caption.picture, caption.place)
        picture, text = ids[caption.picture], clean(caption.text, caption.place)
        language = caption.language or options.languages[0]
        # Made from the text, so that it outlives a change of order or of file format.
        digest = hashlib.blake2b(text.encode(), digest_size=4).hexdigest()
        caption_id = f"{corpus}/{picture}/{language}{'' if caption.origin == ORIGINAL else '-translated'}/{digest}"
        seen[caption_id] += 1
        if seen[caption_id] > 1:
            caption_id += f"-{seen[caption_id]}"
        if caption.problem or not text:
            dropped.append((corpus, collection, picture, caption_id, caption.problem or "empty caption"))
        else:
            source = clean(caption.source or "", caption.place) or None
            kept.append((caption_id, corpus, collection, picture, language, text, caption.origin, source))
    return CAPTIONS.frame(kept), DROPPED.frame(dropped)
