"""Checks of the SVM's arguments. Compiled code checks no bounds, so nothing unchecked may reach it."""

import numpy as np
import numpy.typing as npt

from viscon.classify.svm_smo import Labels, Rows
from viscon.core.errors import UserError


class SVMInputError(UserError, ValueError):
    """Arguments that define no SVM."""


def checked_features(X: npt.ArrayLike) -> npt.NDArray[np.floating]:
    features = np.asarray(X)
    if features.ndim != 2 or not features.size:
        raise SVMInputError(f"The features have shape {features.shape}. Give a matrix with a row for each picture.")
    return np.ascontiguousarray(features, np.float32 if features.dtype in (np.float16, np.float32) else np.float64)


def checked_labels(y: npt.ArrayLike, rows: int) -> Labels:
    """The labels, as a matrix with a row for each labelling."""
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or labels.shape[-1] != rows:
        raise SVMInputError(f"The labels have shape {labels.shape}. Give one label for each of the {rows} rows.")
    if not ((labels == 1) | (labels == -1)).all():
        raise SVMInputError(f"The labels include {np.unique(labels)[:5].tolist()}. Use +1 and -1 only.")
    return np.atleast_2d(labels).astype(np.int8)


def checked_rows(selection: npt.ArrayLike, rows: int) -> Rows:
    """Row numbers, from row numbers or a boolean mask."""
    chosen = np.asarray(selection)
    if chosen.dtype == bool and chosen.shape == (rows,):
        return np.flatnonzero(chosen)
    if chosen.ndim != 1 or (
        chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= rows)
    ):
        raise SVMInputError(f"Select rows by their numbers, from 0 to {rows - 1}, or by a mask of {rows} booleans.")
    return chosen.astype(np.int64)


def require_both_classes(labels: Labels, what: str) -> None:
    if not ((labels > 0).any(1) & (labels < 0).any(1)).all():
        raise SVMInputError(f"{what} lack one of the two classes. An SVM needs rows of both to train on.")


def fold_splits(folds: npt.ArrayLike, labels: Labels) -> list[tuple[Rows, Rows]]:
    """The training and test rows of each fold."""
    numbers = np.asarray(folds)
    if numbers.shape != labels.shape[1:] or (numbers != numbers).any():
        raise SVMInputError(f"The folds have shape {numbers.shape}. Give a number for each of {labels.shape[1]} rows.")
    splits = []
    for fold in np.unique(numbers):
        train = np.flatnonzero(numbers != fold)
        require_both_classes(labels[:, train], f"The rows outside fold {fold}")
        splits.append((train, np.flatnonzero(numbers == fold)))
    return splits
