"""Zip and tar archives behind one interface. Nothing here trusts a member's name or size."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, cast

from viscon.core.errors import UserError
from viscon.corpora import limits

# RuntimeError is an encrypted or unsupported zip, ValueError a bad offset or name.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    is_link: bool  # or a device or pipe
    open: Callable[[], IO[bytes]]


@contextmanager
def reading(label: object) -> Iterator[None]:
    """Turn the faults of a damaged or unreadable file into a message."""
    try:
        yield
    except (PermissionError, FileNotFoundError) as error:
        raise UserError(f"{label} cannot be read: {error.strerror}. Check the path and its permissions.") from error
    except (*_DAMAGE, OSError) as error:
        raise UserError(f"{label} is damaged, incomplete or encrypted ({error}). Get a new copy of it.") from error


@contextmanager
def open_archive(path: Path) -> Iterator[Iterator[Entry]]:
    """All entries but folders, in stored order. The kind of archive is taken from its content."""
    with reading(path):
        archive = _open(path)
    with archive:
        yield _checked(path, _zip_entries(archive) if isinstance(archive, zipfile.ZipFile) else _tar_entries(archive))


def _open(path: Path) -> zipfile.ZipFile | tarfile.TarFile:
    with path.open("rb") as stream:
        is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    if is_zip:
        return zipfile.ZipFile(path)
    if not tarfile.is_tarfile(path):
        raise ValueError("it is neither a zip nor a tar archive")
    return tarfile.open(path)


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        if not info.filename.endswith(("/", "\\")):
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(_zip_name(info), info.file_size, is_link, partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP store UTF-8 names without saying so."""
    try:
        name = info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        name = info.filename
    return name.replace("\\", "/")


def _tar_entries(archive: tarfile.TarFile) -> Iterator[Entry]:
    for info in archive:
        if not info.isdir():
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
            yield Entry(info.name, info.size, not info.isreg(), opener)
    # tarfile takes a file that stops between two members for a complete one.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise ValueError("its end is missing")


def _checked(path: Path, entries: Iterator[Entry]) -> Iterator[Entry]:
    limit = limits.unpacked_limit(path.stat().st_size, limits.UNPACKED_BYTES)
    total = 0
    with reading(path):
        for count, entry in enumerate(entries, 1):
            total += entry.size
            if total > limit or count > limits.ARCHIVE_MEMBERS:
                size = f"{limit / limits.MB:,.0f} MB" if total > limit else f"{limits.ARCHIVE_MEMBERS:,} files"
                raise UserError(
                    f"{path} unpacks to more than {size}, the limit for an archive of its size. "
                    "If you trust it, unpack it yourself and give the folder as `path`."
                )
            yield entry
