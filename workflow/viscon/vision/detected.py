"""Joins the shards of a detector's boxes."""

import logging
from pathlib import Path

import polars as pl

from viscon.io.schemas import OBJECTS


def gather_boxes(shards: list[Path], out: Path) -> None:
    boxes = OBJECTS.read(shards).sort(pl.all())
    OBJECTS.write(boxes, out)
    logging.info("%d boxes in %d pictures", len(boxes), boxes["image_id"].n_unique())
