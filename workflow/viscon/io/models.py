"""Fetched models. They stay in VISCON_HOME, and a rule's output is only a link, as Snakemake deletes outputs."""

from collections.abc import Callable
from pathlib import Path

from viscon.io.files import atomic

MANIFEST = "manifest.json"  # in the folder of a Hub model: its commit and checksums


def is_stored(model: Path) -> bool:
    """Whether a model's file or folder is complete."""
    return model.is_file() or any((model / last).is_file() for last in (MANIFEST, "resources.json"))


def link_model(link: Path, stored: str, download: Callable[[Path], None]) -> None:
    """Link to the stored model, after downloading it if it is not there."""
    model = Path(stored)
    if not is_stored(model):
        with atomic(model) as temporary:
            download(temporary)
    link.symlink_to(model)
