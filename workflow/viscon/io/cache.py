"""Keeps costly results by what they were computed from, such as a picture's digest or a caption's text.

The results of one recipe share a folder. Each job that computes something adds one file to it, and no file is ever
changed, so jobs can run side by side. A file is a zip archive of two Parquet tables, the keys alone and the rows. Its
checksums show any damage before Polars, which can crash on a damaged table, reads them.
"""

import io
import logging
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import polars as pl

from viscon.io.files import atomic, value_digest

KEY = "key"


def cache_folder(cache: str | Path, kind: str, recipe: object) -> Path:
    """`recipe` is a JSON value that holds all that decides a result, besides its key."""
    return Path(cache, kind, value_digest(recipe, 16))


def kept_or_computed(
    folder: Path,
    keys: Iterable[str],
    compute: Callable[[list[str]], pl.DataFrame],
    action: str = "compute",
    others: Sequence[Path] = (),
) -> pl.DataFrame:
    """A row for each key, in their order. Rows that `folder` lacks are looked for in `others`, and then computed.

    `compute` gets the distinct missing keys, if there are any, and returns their rows with the column KEY. A key that
    it leaves out gets nulls, and is asked for again next time. Without any row, KEY is the only column.
    """
    wanted = pl.DataFrame({KEY: pl.Series(list(keys), dtype=pl.String)})
    distinct = wanted[KEY].unique(maintain_order=True)
    parts, missing = _look_up(folder, distinct)
    for other in others:
        borrowed, missing = _look_up(other, missing)
        if borrowed:
            logging.info("%d taken from %s", sum(map(len, borrowed)), other)
        parts += borrowed
    logging.info("%d to %s, %d kept", len(missing), action, len(distinct) - len(missing))
    if len(missing):
        parts.append(compute(missing.to_list()))
        _add(folder, parts[-1])
    return wanted.join(pl.concat(parts), on=KEY, how="left", maintain_order="left") if parts else wanted


def keep(folder: Path, rows: pl.DataFrame) -> int:
    """Add those of the rows whose keys are new, and return their number."""
    rows = rows.unique(KEY, keep="first", maintain_order=True)
    _, missing = _look_up(folder, rows[KEY])
    _add(folder, rows.filter(pl.col(KEY).is_in(missing.implode())))
    return len(missing)


def _look_up(folder: Path, keys: pl.Series) -> tuple[list[pl.DataFrame], pl.Series]:
    """The kept rows, and the keys that have none."""
    parts = []
    for chunk in sorted(folder.glob("[!.]*.zip")):
        if len(keys) and (rows := _rows_in(chunk, keys)) is not None:
            parts.append(rows)
            keys = keys.filter(~keys.is_in(rows[KEY].implode()))
    return parts, keys


def _rows_in(chunk: Path, keys: pl.Series) -> pl.DataFrame | None:
    wanted = pl.col(KEY).is_in(keys.implode())
    listed = _table(chunk, "keys")
    if listed is None or listed.filter(wanted).is_empty():
        return None
    rows = _table(chunk, "rows")
    return None if rows is None else rows.filter(wanted)


def _table(chunk: Path, name: str) -> pl.DataFrame | None:
    try:
        with zipfile.ZipFile(chunk) as archive:
            content = archive.read(f"{name}.parquet")
    except FileNotFoundError:  # another job has found it damaged
        return None
    except (MemoryError, PermissionError):  # no fault of the file's content
        raise
    except Exception as error:  # damaged archives raise many kinds
        logging.warning("%s is damaged (%s), so it is removed and its content made again", chunk, error)
        chunk.unlink(missing_ok=True)
        return None
    return pl.read_parquet(content)


def _add(folder: Path, rows: pl.DataFrame) -> None:
    if rows.is_empty():
        return
    with atomic(folder / f"{value_digest(rows[KEY].to_list(), 32)}.zip") as file, zipfile.ZipFile(file, "w") as archive:
        for name, table in (("keys", rows.select(KEY)), ("rows", rows)):
            content = io.BytesIO()
            table.write_parquet(content)
            archive.writestr(f"{name}.parquet", content.getbuffer())
