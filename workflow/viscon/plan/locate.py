"""Finds a corpus's files under a path of the config, without walking through its pictures."""

import hashlib
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from viscon.core.errors import UserError
from viscon.core.ids import is_picture_name
from viscon.corpora.formats import MAIN, SEARCH_DEPTH, TABLE_SUFFIXES, Format, is_archive, is_clutter
from viscon.plan.study import SHARED

_WHOLE_BYTES = 2**27
_PICTURES_SEEN = 200  # a folder with so many is a picture folder


@dataclass(frozen=True)
class Located:
    """`files` become rule inputs. `loose` are those of a folder with a file per picture: too many for that."""

    files: list[str]
    folders: list[str] = field(default_factory=list)
    loose: tuple[str, ...] = ()
    roles: frozenset[str] | None = None  # None: not known before reading

    @cached_property
    def content(self) -> str:
        return content_digest([*self.files, *self.loose])

    def has(self, role: str) -> bool:
        return self.roles is None or role in self.roles


def locate(paths: Iterable[str], format: Format, archive_names: Iterable[str] = ()) -> Located:
    """The files to read. A path that has none raises a UserError."""
    files: list[str] = []
    folders: list[str] = []
    loose: list[str] = []
    for path in map(Path, paths):
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        found = _in_folder(path, format, archive_names) if path.is_dir() else _with_companions(path, format)
        if path.is_dir() and format.file_per_picture and not any(map(is_archive, found)):
            folders.append(str(path))
            loose += found
        else:
            files += found
    names = [listed_names(file) for file in files]
    if None in names:
        return Located(list(dict.fromkeys(files)), folders, tuple(loose))
    selected = format.select(name for listed in names for name in listed or [])
    return Located(list(dict.fromkeys(files)), folders, tuple(loose), frozenset(filter(selected.get, selected)))


def listed_names(file: str) -> list[str] | None:
    """The names that a file stands for, if they can be had quickly."""
    if not is_archive(file):
        return [str(Path(file).absolute())]
    try:
        if Path(file).stat().st_size < 2**30:
            with zipfile.ZipFile(file) as archive:
                return archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        pass
    return None


def content_digest(files: Iterable[str]) -> str:
    """A digest of the user's files. Snakemake alone overlooks a file that is replaced by an older one."""
    digest = hashlib.sha256()
    for file in sorted(file for file in files if not file.startswith(f"{SHARED}/")):
        with suppress(OSError), Path(file).open("rb") as stream:  # the job will say what is wrong
            size = os.fstat(stream.fileno()).st_size
            digest.update(os.fsencode(f"{file}\0{size}\0"))
            if size <= _WHOLE_BYTES:
                digest.update(hashlib.file_digest(stream, "sha256").digest() if size > 2**20 else stream.read())
            else:  # its end, where an archive has its checksums
                stream.seek(-(2**20), os.SEEK_END)
                digest.update(stream.read())
    return digest.hexdigest()[:16]


def count_pictures(folders: Iterable[str], limit: int) -> int:
    """The number of pictures, counted no further than `limit`."""
    count, pending = 0, list(folders)
    while pending:
        for entry in _entries(pending.pop()):
            if entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            count += is_picture_name(entry.name)
            if count >= limit:
                return limit
    return count


def _with_companions(file: Path, format: Format) -> list[str]:
    """A named file, and the files of the other roles (such as translations) beside it."""
    if is_archive(file.name) or len(format.files) < 2:
        return [str(file)]
    if format.root_level:
        return _in_folder(Path(os.path.normpath(file.joinpath(*[".."] * format.root_level))), format)
    beside = _select(_candidates(file.parent, format, depth=0), format)
    return [str(file), *(path for role, paths in beside.items() if role != MAIN for path in paths)]


def _in_folder(folder: Path, format: Format, archive_names: Iterable[str] = ()) -> list[str]:
    if not format.files:
        tables = [path for path in _candidates(folder, format, depth=0) if path.lower().endswith(TABLE_SUFFIXES)]
        if len(tables) != 1 or format.as_is:
            raise UserError(f"{folder} is a folder with {len(tables)} tables, but the path of one file is needed.")
        return tables
    candidates = _candidates(folder, format, SEARCH_DEPTH)
    selected = _select(candidates, format)
    if selected[MAIN]:
        return [path for paths in selected.values() for path in paths]
    archives = [path for path in candidates if is_archive(path) and Path(path).parent == folder]
    known = [path for path in archives if Path(path).name in archive_names]
    if known or len(archives) == 1:
        return known or archives
    raise UserError(f"{folder} holds no file named like {' or '.join(format.names())}.")


def _select(paths: list[str], format: Format) -> dict[str, list[str]]:
    # A pattern may name folders above the given one.
    by_full_name = {os.path.abspath(path): path for path in paths}  # noqa: PTH100 (links must keep their names)
    return {role: [by_full_name[name] for name in names] for role, names in format.select(by_full_name).items()}


def _candidates(folder: Path, format: Format, depth: int) -> list[str]:
    files: set[str] = set()
    subfolders, pictures = [], 0
    for entry in _entries(str(folder)):
        if entry.name.startswith((".", "~$")) or is_clutter(f"{entry.name}/"):
            continue
        if is_picture_name(entry.name):
            pictures += 1
            if pictures > _PICTURES_SEEN:  # ask for the likely names instead of listing the rest
                names = [pattern + end for pattern in format.patterns() for end in ("", ".gz")]
                files.update(str(folder / name) for name in names if (folder / name).is_file())
                subfolders += [folder / name for name in ("annotations", "data") if (folder / name).is_dir()]
                break
        elif entry.is_dir():
            subfolders.append(folder / entry.name)
        else:
            files.add(entry.path.removeprefix("./"))
    for subfolder in subfolders if depth else []:
        files.update(_candidates(subfolder, format, depth - 1))
    return sorted(files)


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError:  # an unreadable folder has nothing for us
        return
