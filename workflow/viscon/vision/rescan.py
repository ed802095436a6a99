"""Brings the shard indexes up to date with the picture folders."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from viscon.core.files import atomic
from viscon.core.schemas import PICTURES
from viscon.vision.index import inspect_files, list_files


def rescan(sources: list[dict[str, Any]], markers: Sequence[Path] = (), threads: int = 1) -> None:
    """Rebuild the shard indexes in place. Only those that changed are replaced, so only they are embedded again."""
    for marker in markers:  # of jobs that must precede every rescan; Snakemake keeps a target's temporary inputs
        marker.unlink()
    for source in sources:
        files = list_files(source["collection"], source["folders"], len(source["indexes"]))
        for shard, path in enumerate(map(Path, source["indexes"])):
            index = inspect_files(source["collection"], files.filter(shard=shard), threads)
            if not (path.exists() and PICTURES.read(path).equals(index)):
                logging.info("%s has changed", path)
                with atomic(path) as temporary:
                    PICTURES.write(index, temporary)
