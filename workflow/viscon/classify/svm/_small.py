"""The same SVM for few rows, without torch, which takes longer to load than such fits take."""

import math

import numpy as np
import numpy.typing as npt

from viscon.classify.svm._checks import checked_features
from viscon.classify.svm._fits import Fits
from viscon.classify.svm._stored import StoredDistances
from viscon.classify.svm._types import Doubles, Rows, Split

_MOST_ROWS = 2000
_CENTRE_ROWS = 15  # a rough centre serves in double precision, and the exact one would cost more than the distances


def is_small(X: npt.NDArray[np.floating], memory_mb: float) -> bool:
    """Whether SmallSVM is the quicker, and its double-precision copies fit the budget."""
    return len(X) <= _MOST_ROWS and 16 * (X.size + len(X) ** 2) <= memory_mb * 2**20


class SmallSVM(Fits):
    def __init__(self, X: npt.ArrayLike, threads: int = 1) -> None:
        self._threads = threads
        values = checked_features(X).astype(np.float64)
        self._rows, self._columns = values.shape
        self._means, self._variances = values.mean(axis=1), values.var(axis=1)
        # As in Distances: centred against cancellation, and scaled into float32's range.
        self._scale = self._variance(np.arange(self._rows)) or 1.0
        values -= np.median(values[:: math.ceil(self._rows / _CENTRE_ROWS)], axis=0)
        distances = values @ values.T
        norms = distances.diagonal().copy()
        distances *= -2
        distances += norms[:, None]
        distances += norms
        matrix = (np.maximum(distances, 0) / self._scale).astype(np.float32)
        self._stored = StoredDistances(matrix, self._gamma, kernel_values=self._rows**2)

    def _fit(self, splits: list[Split]) -> list[Doubles]:
        return self._stored.fit(splits, self._threads, progress=None)

    def _gamma(self, train: Rows) -> float:
        variance = self._variance(train)
        return (1 / (self._columns * variance) if variance else 1.0) * self._scale

    def _variance(self, rows: Rows) -> float:
        return float(self._variances[rows].mean() + self._means[rows].var())
