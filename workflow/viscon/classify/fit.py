"""The step that cross-validates one cell."""

import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.core.features import read_features
from viscon.core.files import atomic
from viscon.core.folds import too_small
from viscon.core.schemas import PREDICTIONS, SAMPLE


def fit_cell(
    sample: Path,
    features: list[Path],
    out: Path,
    svm: dict[str, Any],
    solver: str,
    device: str,
    store: str,
    threads: int,
) -> None:
    """Write each image's out-of-fold decision value.

    A fit is kept in `store` under a digest of its rows, labels, folds and `solver` (a digest of the engine's code and
    env), so the same problem is never solved twice.
    """
    images = SAMPLE.read(sample)
    if reason := too_small(images):
        logging.info("not fitted, %s", reason)
        PREDICTIONS.write(images.with_columns(decision=None), out)
        return
    problem = (read_features(features, images), images["y"].to_numpy(), images["fold"].to_numpy())
    options = {
        "engine": svm["engine"],
        "memory_mb": svm["memory_mb"],
        "device": device if svm["engine"] == "viscon" and len(images) >= svm["gpu_from"] else "cpu",
    }
    kept = Path(store) / f"{_content_key(problem, [solver, options])}.npy"
    if kept.exists():
        logging.info("reusing the fit %s: its sample and features are the same", kept)
    else:
        from viscon.classify.svm import cross_val_decision  # loading torch takes longer than reusing a fit

        logging.info("solving %d images x %d features with %s", *problem[0].shape, options)
        decisions = cross_val_decision(*problem, threads=threads, **options)
        with atomic(kept) as temporary:
            np.save(temporary, decisions)
    PREDICTIONS.write(images.with_columns(decision=pl.Series(np.load(kept))), out)


def _content_key(arrays: tuple[npt.NDArray[Any], ...], settings: object) -> str:
    digest = hashlib.sha256(json.dumps([settings, [array.shape for array in arrays]], sort_keys=True).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]
