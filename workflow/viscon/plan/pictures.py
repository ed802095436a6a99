"""The picture folders of each configured collection."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from viscon.core.errors import UserError
from viscon.core.files import value_digest
from viscon.corpora.formats import is_archive
from viscon.plan.catalogue import catalogue
from viscon.plan.locate import count_pictures
from viscon.plan.sources import Sources
from viscon.plan.study import SHARED

_PICTURES_PER_SHARD = 8000
_COUNTED = 2000  # above it, the size is the catalogue's or a guess
_GUESSED_SIZE = 30_000


@dataclass(frozen=True)
class PictureSource:
    collection: str
    key: str
    folders: list[str]
    inputs: list[str]
    shards: int
    size: int
    allow_missing: bool
    max_missing: float

    @property
    def names(self) -> str:
        """The list of its file names, against which a table's ids are matched."""
        return f"{SHARED}/picture_names/{self.key}.json"


def picture_source(spec: Mapping[str, Any], sources: Sources) -> PictureSource:
    collection = spec["collection"]
    entry = catalogue("pictures").get(collection, {})
    local: list[str] = []
    if "path" in spec:
        made = []
        for path in sources.paths(spec):
            if archives := _archives(Path(path), sources.file_names(entry)):
                made += [sources.unpacked(archive) for archive in archives]
            elif Path(path).is_dir():
                local.append(path)
            else:
                problem = "is neither a folder nor a zip or tar archive" if Path(path).exists() else "does not exist"
                made.append(sources.stand_in(f"The pictures of '{collection}'", f"{path} {problem}.", entry))
    elif "made" in entry:
        made = [f"{SHARED}/{entry['made']}"]
    elif entry:
        made = [sources.unpacked(sources.download(name)) for name in entry["downloads"]]
    else:
        raise UserError(f"images: the collection '{collection}' is not in the catalogue, so it needs a `path`.")

    size = _COUNTED if made else count_pictures(local, _COUNTED)
    if size == _COUNTED:
        size = entry.get("size", _GUESSED_SIZE)
    return PictureSource(
        collection=collection,
        key=f"{collection}-{value_digest(local + made)}",
        folders=local + made,
        inputs=made,
        shards=spec.get("shards") or max(1, math.ceil(size / _PICTURES_PER_SHARD)),
        size=size,
        allow_missing=spec["allow_missing"],
        max_missing=spec["max_missing"],
    )


def _archives(path: Path, published: list[str]) -> list[str]:
    """The path if it is an archive, or the publisher's archives in a folder where they were not unpacked."""
    if path.is_file():
        return [str(path)] if is_archive(path.name) else []
    present = [str(path / name) for name in published if (path / name).is_file()]
    return present if present and not count_pictures([str(path)], 1) else []
