"""The file names of a collection's pictures, from which a table's ids get back their zeros and letter case."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from viscon.core.errors import UserError
from viscon.core.files import atomic
from viscon.core.ids import IdMatcher, is_picture_name
from viscon.core.schemas import CAPTIONS


def list_names(out: Path, folders: Sequence[str]) -> None:
    out.write_text(json.dumps(_names(folders)))


def refresh_names(done: Path, listings: Sequence[Mapping[str, Any]]) -> None:
    """Replace a list only if the table would now be read differently, as its captions are then parsed again."""
    for listing in listings:
        stored, captions, names = Path(listing["names"]), Path(listing["captions"]), _names(listing["folders"])
        if stored.exists() and not (captions.exists() and _ids_stay(captions, IdMatcher(listing["collection"], names))):
            with atomic(stored) as temporary:
                temporary.write_text(json.dumps(names))
    done.touch()


def _ids_stay(captions: Path, matcher: IdMatcher) -> bool:
    try:
        return all(matcher.match(picture) == picture for picture in CAPTIONS.read(captions)["image_id"].unique())
    except UserError:  # reading the table again will name the line
        return False


def _names(folders: Sequence[str]) -> list[str]:
    names: set[str] = set()
    visited: set[str] = set()
    for folder in folders:
        for parent, subfolders, files in os.walk(folder, followlinks=True):
            is_new = os.path.realpath(parent) not in visited  # links may form a loop
            visited.add(os.path.realpath(parent))
            subfolders[:] = [name for name in subfolders if is_new and not name.startswith((".", "__MACOSX"))]
            names.update(filter(is_picture_name, files))
    return sorted(names)
