"""Copies an output of the study in use to the top of results/."""

import shutil
from pathlib import Path


def copy(source: Path, out: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, out)
    else:
        shutil.copyfile(source, out)
