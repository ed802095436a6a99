"""The full check of the picture folders, for a change that left a file's size and times as they were."""

import shutil
from pathlib import Path
from typing import Any

import polars as pl

from viscon.io.files import atomic, value_digest
from viscon.vision.index import inspect_files, list_files


def rescan(sources: list[dict[str, Any]], cache: str, threads: int = 1) -> None:
    """Read every file again. The next run indexes a source again if the digest in its file `scan` has changed."""
    for source in sources:
        files = list_files(source["collection"], source["folders"], source["shards"])
        shutil.rmtree(source["digests"], ignore_errors=True)
        index = pl.concat(
            inspect_files(source["collection"], shard, source["digests"], cache, threads)
            for shard in files.sort("shard", maintain_order=True).partition_by("shard")
        )
        with atomic(Path(source["scan"])) as temporary:
            temporary.write_text(value_digest(index.rows(), 32), encoding="ascii")
