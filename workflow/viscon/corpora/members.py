"""The files of a corpus, read in place whether they are plain, gzipped or inside an archive."""

import gzip
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from viscon.core.errors import UserError
from viscon.corpora import limits
from viscon.corpora.archives import open_archive, reading
from viscon.corpora.formats import MAIN, SEARCH_DEPTH, TABLE_SUFFIXES, Format, is_archive, is_clutter, matches

_CHUNK = 2**18


@dataclass(frozen=True)
class Member:
    path: str  # with its folders, for matching
    label: str  # for messages
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".gz")

    def chunks(self, limit: int = limits.CAPTION_FILE_BYTES) -> Iterator[bytes]:
        """Its bytes, gunzipped if need be."""
        with reading(self.label), self.open() as stored:
            stream: IO[bytes] | gzip.GzipFile = stored
            if stored.peek(2)[:2] == b"\x1f\x8b":  # type: ignore[attr-defined]
                stream, limit = gzip.GzipFile(fileobj=stored), limits.unpacked_limit(self.size, limit)
            total = 0
            while chunk := stream.read(_CHUNK):
                total += len(chunk)
                if max(total, self.size) > limit:
                    raise UserError(
                        f"{self.label} holds more than {limit / limits.MB:,.0f} MB, the limit for such a file. "
                        "Unpack or split it, and give its parts as a list in `path`."
                    )
                yield chunk

    def read(self) -> bytes:
        return b"".join(self.chunks())


Members = dict[str, list[Member]]  # by role


def plain_member(path: Path) -> Member:
    with reading(path):
        size = path.stat().st_size
    return Member(os.path.abspath(path), str(path), size, lambda: path.open("rb"))  # noqa: PTH100


@contextmanager
def open_members(sources: Sequence[Path], folders: Sequence[str], format: Format) -> Iterator[Members]:
    """A file that is named outright is read whatever its name. Archives and folders are searched."""
    with ExitStack() as archives:
        named, found = [], []
        for source in sources:
            if is_archive(source.name) and not format.as_is:
                entries = archives.enter_context(open_archive(source))
                found += [
                    Member(f"{source}/{entry.name}", f"{entry.name} in {source}", entry.size, entry.open)
                    for entry in entries
                    if not entry.is_link
                ]
            else:
                named.append(plain_member(source))
        patterns = " ".join(format.patterns())
        for folder in folders:
            found += [plain_member(path) for path in _walk(Path(folder).absolute()) if matches(str(path), patterns)]
        members = _by_role(named, found, format)
        if not members[MAIN]:
            wanted = " or ".join(format.names()) or f"a table ({', '.join(TABLE_SUFFIXES)})"
            raise UserError(f"{', '.join(map(str, [*sources, *folders]))}: {wanted} is not there. Check `path`.")
        yield members


def _by_role(named: list[Member], found: list[Member], format: Format) -> Members:
    if not format.files:
        tables = [member for member in found if member.name.lower().endswith(TABLE_SUFFIXES)]
        tables = [member for member in tables if not is_clutter(member.path)]
        if len(tables) > 1:
            raise UserError(f"Both {tables[0].label} and {tables[1].label} may be the table. Unpack it and name one.")
        return {MAIN: named + tables}
    by_path = {member.path: member for member in found}
    members = {role: [by_path[path] for path in paths] for role, paths in format.select(by_path).items()}
    for member in named:
        roles = (role for role, choices in format.files.items() if matches(member.path, " ".join(choices)))
        members[next(roles, MAIN)].append(member)
    return {role: _without_copies(files) for role, files in members.items()}


def _without_copies(members: list[Member]) -> list[Member]:
    """Some releases hold a file twice. Reading both would count every caption twice."""
    by_name: dict[str, Member] = {}
    for member in members:
        first = by_name.setdefault(member.name.lower(), member)
        if first is not member and _digest(first) != _digest(member):
            raise UserError(f"{first.label} and {member.label} have one name but differ. Let `path` lead to one only.")
    return list(by_name.values())


def _digest(member: Member) -> bytes:
    digest = hashlib.sha256()
    for chunk in member.chunks(limits.BOX_FILE_BYTES):
        digest.update(chunk)
    return digest.digest()


def _walk(folder: Path, depth: int = SEARCH_DEPTH) -> Iterator[Path]:
    with reading(folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_file():
            yield Path(entry.path)
        elif depth and entry.is_dir() and not entry.name.startswith("."):
            yield from _walk(Path(entry.path), depth - 1)
