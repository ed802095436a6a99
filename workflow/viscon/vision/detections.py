"""The boxes that a detector finds. They belong to a picture's content and the detector, and are computed once."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from viscon.domain import recipes
from viscon.domain.hashing import stable_hash
from viscon.io.cache import KEY, cache_folder, kept_or_computed
from viscon.io.files import file_digest
from viscon.io.schemas import CAPTIONS, EDGES, FRAME, OBJECTS, PICTURE, PICTURES
from viscon.vision.weights import model_files, weights_identity

_DEVICES = ("cpu", "cuda")
_LOWEST_SCORE = 0.1  # all boxes above it are kept, so that another threshold detects nothing again
_BOX = pl.Struct({"class_name": pl.String, **dict.fromkeys(["score", *EDGES], pl.Float32)})
_KEPT = pl.Schema({KEY: pl.String(), **dict.fromkeys(FRAME, pl.Float32()), "boxes": pl.List(_BOX)})


def detect_shard(
    index_file: Path,
    captions: list[Path],
    weights: list[Path],
    out: Path,
    threshold: float,
    sample: int | None,
    seed: int,
    shard: int,
    shards: int,
    device: str,
    cache: str,
    any_device: bool = False,
    checked: Sequence[Path] = (),
    threads: int = 1,
) -> None:
    """`weights` is the model's folder, or its files. For `any_device` and `checked`, see `embed_shard`."""
    folder = weights[0].resolve() if weights[0].is_dir() else weights[0].parent
    pictures = chosen_pictures(PICTURES.read(index_file), CAPTIONS.scan(captions), sample, seed)[shard::shards]
    paths = dict(pictures.select("digest", "path").iter_rows())

    def detect(digests: list[str]) -> pl.DataFrame:
        # Imported here, so that a job which finds every picture kept needs neither torch nor a GPU.
        from viscon.hardware.device import torch_device
        from viscon.vision.detector import detect_files, load

        detector = load(folder, torch_device(device), _LOWEST_SCORE)
        found = detect_files(detector, [(paths[digest], digest) for digest in digests], threads)
        return pl.DataFrame([{KEY: key, **row} for key, row in zip(digests, found, strict=True)], _KEPT)

    identity = weights_identity("pretrained", {file.name: file_digest(file) for file in model_files(folder)})
    devices = [device, *(other for other in _DEVICES if any_device and other != device)]
    recipe = [identity, recipes.PIXELS, recipes.BOXES]
    own, *others = (cache_folder(cache, f"boxes/{name}", recipe) for name in devices)
    kept = kept_or_computed(own, pictures["digest"], detect, "search for objects", others)
    boxes = pictures.select(PICTURE).hstack(kept if len(kept) else _KEPT.to_frame())
    boxes = boxes.explode("boxes", empty_as_null=False).unnest("boxes").filter(pl.col("score") >= threshold)
    OBJECTS.write(boxes.with_columns(is_crowd=False), out)


def chosen_pictures(index: pl.DataFrame, captions: pl.LazyFrame, sample: int | None, seed: int) -> pl.DataFrame:
    """The usable pictures that have a caption, in random order. A larger sample holds every smaller one."""
    captioned = captions.select(PICTURE).unique().collect()
    pictures = index.filter(pl.col("problem").is_null()).join(captioned, on=PICTURE, how="semi")
    return pictures.sort(pl.Series(stable_hash(pictures["image_id"], f"detector {seed}")))[:sample]
