"""The step that stores which scene each picture shows, for a table with `columns.scene`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from viscon.corpora.discovery import open_files
from viscon.corpora.formats import Format
from viscon.corpora.read import reader_of
from viscon.corpora.records import Options
from viscon.domain.cleaning import clean
from viscon.domain.ids import image_id
from viscon.io.schemas import SCENES
from viscon.runtime.errors import UserError


def read_scenes(
    sources: Sequence[Path],
    out: Path,
    corpus: str,
    collection: str,
    format: Mapping[str, Any],
    options: Mapping[str, Any],
    folders: Sequence[str] = (),
    picture_names: Sequence[Path] = (),
    content: str = "",
) -> None:
    """Takes the arguments of `read_corpus`. It is enough that one of a picture's rows names its scene."""
    names = [name for listing in picture_names for name in json.loads(listing.read_bytes())]
    layout = Format(**format)
    scenes: dict[str, str] = {}
    with open_files(sources, folders, layout) as files:
        for caption in reader_of(layout)(files, Options(collection, picture_names=names, **options)):
            picture, scene = image_id(collection, caption.picture), clean(caption.scene, caption.place)
            if scene and scenes.setdefault(picture, scene) != scene:
                raise UserError(
                    f"{caption.place}: the picture '{picture}' is in the scene '{scene[:60]}', but in an earlier row "
                    f"in '{scenes[picture][:60]}'. Correct one of them, or `columns.scene` of the corpus '{corpus}'."
                )
    if not scenes:
        raise UserError(f"The corpus '{corpus}': the column of `columns.scene` is empty. Fill it in, or unset the key.")
    SCENES.write(SCENES.frame((collection, *pair) for pair in sorted(scenes.items())), out)
