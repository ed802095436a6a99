"""The file names of a collection's pictures, from which a table's ids get back their zeros and letter case."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from viscon.domain.ids import is_picture_name


def list_names(out: Path, folders: Sequence[str], state: object = None) -> None:
    """`state` stands for the folders' files. It only makes the job run again when they change."""
    out.write_text(json.dumps(_names(folders)))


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
