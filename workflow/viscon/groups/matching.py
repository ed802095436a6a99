"""Decides whether two pictures are near-copies: once laid over each other, they must agree everywhere."""

import numpy as np
import numpy.typing as npt

from viscon.groups.search import MIDDLE
from viscon.groups.thumbnails import Floats, Thumbnails, view

_FITTED_SAMPLES = 12
_COMPARED_SAMPLES = 24
_STEPS = 4
_FITTED_EDGES = np.array([(-0.05, 0.7), (0.3, 1.05)], dtype=np.float32)  # bounds, for pairs that do not fit at all
_LARGEST_CROP = 0.15  # of the smaller picture: a tenth from both sides is an eighth of what is left
_SLACK = 0.01
_RIM = 0.04  # a blurred sample nearer to the edge than this would need pixels that were cropped
_LEAST_CONTRAST = 2  # levels of 255; blank pictures are alike, but not copies
_MEAN_ERROR = 0.1  # of the contrast
_WORST_ERROR = 16  # levels, so that one changed object sets two drawings apart
_PLAIN_LEVELS = 6


def are_copies(first: Thumbnails, second: Thumbnails, windows: Floats) -> npt.NDArray[np.bool_]:
    """For each pair. `windows` are about where the middle of the second picture lies in the first."""
    a, b = first.astype(np.float32), second.astype(np.float32)
    fitted = _fit(a.mean(axis=1, keepdims=True), b.mean(axis=1, keepdims=True), windows)
    scale = np.diff(fitted) / (MIDDLE[1] - MIDDLE[0])
    frame = fitted[..., :1] + scale * (np.array([0, 1], dtype=np.float32) - MIDDLE[0])  # all of b, within a
    inwards = np.array([1, -1], dtype=np.float32)
    crops = ((frame - np.array([0, 1], dtype=np.float32)) * inwards).reshape(-1, 4)
    shared = np.clip(frame, 0, 1) + _RIM * inwards
    seen_a = view(a, shared, _COMPARED_SAMPLES)
    seen_b = view(b, (shared - frame[..., :1]) / scale, _COMPARED_SAMPLES)

    errors = np.abs(seen_a - seen_b).reshape(len(a), -1)
    contrast = np.sqrt(seen_a.var(axis=(2, 3)).mean(axis=1))
    agree = (np.sqrt((errors**2).mean(axis=1)) < _MEAN_ERROR * contrast) & (errors.max(axis=1) < _WORST_ERROR)
    # On a plain ground, a figure that has moved looks like two different crops. There, one must contain the other.
    nested = (crops.min(axis=1) > -_SLACK) | (crops.max(axis=1) < _SLACK)
    framed = (np.abs(crops).max(axis=1) < _LARGEST_CROP) & (nested | ~_has_plain_ground(a))
    return agree & framed & (contrast > _LEAST_CONTRAST)


def _fit(a: Floats, b: Floats, windows: Floats) -> Floats:
    """The windows on `a` that best show the middle of `b`, by Gauss and Newton's method."""
    target = view(b, np.full((1, 2, 2), MIDDLE, dtype=np.float32), _FITTED_SAMPLES)[:, 0]
    # How each sample of the target changes as one edge moves.
    down, across = np.gradient(target, 1 / _FITTED_SAMPLES, axis=(1, 2))
    far = (np.arange(_FITTED_SAMPLES, dtype=np.float32) + 0.5) / _FITTED_SAMPLES
    slopes = np.stack([down * (1 - far[:, None]), down * far[:, None], across * (1 - far), across * far], axis=1)
    slopes = slopes.reshape(len(b), 4, -1)
    solver = np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + 100 * np.eye(4, dtype=np.float32), slopes)
    for _ in range(_STEPS):
        errors = (target - view(a, windows, _FITTED_SAMPLES)[:, 0]).reshape(len(b), -1, 1)
        moves = (solver @ errors).reshape(-1, 2, 2) * np.diff(windows)
        windows = np.clip(windows + moves, *_FITTED_EDGES)
    return windows


def _has_plain_ground(pictures: Floats) -> npt.NDArray[np.bool_]:
    usual = np.median(pictures, axis=(2, 3), keepdims=True)
    return (np.abs(pictures - usual).max(axis=1) < _PLAIN_LEVELS).mean(axis=(1, 2)) > 0.5
