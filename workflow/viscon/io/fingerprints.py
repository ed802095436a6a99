"""What a file or a folder holds, as a digest. A large file is read again only when its size or times have changed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from viscon.io.files import file_digest

State = tuple[int, int, int]  # size, time of modification and time of change, which no program can set back


class Listed(NamedTuple):
    name: str  # the path from the listed folder
    size: int
    mtime_ns: int
    ctime_ns: int


_digests: dict[tuple[str, State], str] = {}


def fingerprint(path: Path | str) -> str | None:
    """The SHA-256 of a file, or for a folder a digest of its `listing`. None if it cannot be read."""
    try:
        if os.path.isdir(path):  # noqa: PTH112
            return _folder_digest(str(path))
        key = (str(path), state_of(path))
        if key not in _digests:
            _digests[key] = file_digest(Path(path))
    except OSError:
        return None
    return _digests[key]


def state_of(path: Path | str) -> State:
    status = os.stat(path)  # noqa: PTH116
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_large(path: str) -> bool:
    """A smaller file is read in every run, since two quick edits can leave it the same size and times."""
    return Path(path).is_file() and state_of(path)[0] >= 2**20


def remember(path: str, state: State, digest: str) -> None:
    """Take over what an earlier run found."""
    _digests.setdefault((path, state), digest)


def forget_folders() -> None:
    """A folder is listed once in a run, unless a job has made one."""
    listing.cache_clear()
    _folder_digest.cache_clear()


@cache
def listing(folder: str) -> list[Listed]:
    """The files below a folder, through links, without hidden ones. What cannot be read is left to the job to name."""
    return sorted(_files(folder, "", set()))


@cache
def _folder_digest(folder: str) -> str:
    lines = "\n".join(f"{name}\0{size} {mtime} {ctime}" for name, size, mtime, ctime in listing(folder))
    return hashlib.sha256(os.fsencode(lines)).hexdigest()


def _files(folder: str, prefix: str, visited: set[str]) -> Iterator[Listed]:
    if (place := os.path.realpath(folder)) in visited:  # links may form a loop
        return
    visited.add(place)
    entries = []
    with suppress(OSError):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue
        try:
            if entry.is_dir():
                yield from _files(entry.path, f"{prefix}{entry.name}/", visited)
            else:
                status = entry.stat()
                yield Listed(prefix + entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        except OSError:  # a link to nowhere, or to itself
            yield Listed(prefix + entry.name, -1, 0, 0)
