"""The picture index: every picture file of a collection, with its id, its digest and whether it is usable."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from viscon.core.errors import UserError
from viscon.core.hashing import stable_hash
from viscon.core.ids import PICTURE_SUFFIXES, image_id, is_picture_name
from viscon.core.pictures import UnusablePicture, decode_picture, picture_bytes
from viscon.core.progress import Progress
from viscon.core.schemas import PICTURES


def index_shard(collection: str, folders: list[str], shard: int, shards: int, out: Path, threads: int = 1) -> None:
    """Index the files whose id hashes to `shard`. The same files always give the same bytes."""
    files = list_files(collection, folders, shards).filter(shard=shard)
    PICTURES.write(inspect_files(collection, files, threads), out)


def gather_index(shards: list[Path], out: Path) -> None:
    """Join a collection's shards."""
    index = PICTURES.read(shards).sort("image_id", "path")
    clashes = index.filter(pl.col("image_id").is_duplicated())
    if not clashes.is_empty():
        raise UserError(
            f"{clashes['path'][0]} and {clashes['path'][1]} both have the id '{clashes['image_id'][0]}' "
            f"({clashes['image_id'].n_unique()} ids are shared in all). An id is a file's name without its folder and "
            "extension. Rename or remove one of each pair, then run the target `rescan`."
        )
    PICTURES.write(index, out)


def list_files(collection: str, folders: Sequence[str], shards: int) -> pl.DataFrame:
    """The image_id, path and shard of every picture file below the folders."""
    visited: set[Path] = set()
    paths = [path for folder in sorted(folders) for path in _picture_files(Path(folder), visited)]
    if not paths:
        raise UserError(
            f"There is no picture ({' '.join(PICTURE_SUFFIXES)}) in {', '.join(folders)}. "
            f"Correct the `path` of the collection '{collection}' under `images`."
        )
    ids = [image_id(collection, path.name) for path in paths]
    files = {"image_id": ids, "path": list(map(str, paths)), "shard": stable_hash(ids, "shard") % shards}
    return pl.DataFrame(files).sort("image_id", "path")


def _picture_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:  # links may form a loop, and configured folders may overlap
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise UserError(
            f"The picture folder {folder} cannot be listed ({error.strerror}). Correct its `path` under `images`."
        ) from error
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue
        path = folder / entry.name
        if entry.is_dir():
            yield from _picture_files(path, visited)
        elif is_picture_name(entry.name):
            try:
                entry.path.encode()
            except UnicodeEncodeError:
                raise UserError(f"The name {os.fsencode(path)!r} is not UTF-8. Rename the file or folder.") from None
            yield path


def inspect_files(collection: str, files: pl.DataFrame, threads: int) -> pl.DataFrame:
    """The index rows of listed files, each read and decoded in full."""
    progress = Progress(len(files), "pictures")
    rows = []
    with ThreadPoolExecutor(threads) as pool:
        findings = pool.map(_digest_and_problem, map(Path, files["path"]))
        for name, path, finding in zip(files["image_id"], files["path"], findings, strict=True):
            rows.append((collection, name, path, *finding))
            progress.advance()
    return PICTURES.frame(rows)


def _digest_and_problem(path: Path) -> tuple[str | None, str | None]:
    digest = None
    try:
        content = picture_bytes(path)
        digest = hashlib.sha256(content).hexdigest()
        decode_picture(content, path)
    except UnusablePicture as error:
        return digest, error.problem
    return digest, None
