"""The questions that can be put to SVMs on the rows of one feature matrix."""

import numpy as np
import numpy.typing as npt

from viscon.classify.svm._checks import checked_labels, checked_rows, checked_split, fold_splits
from viscon.classify.svm._types import Doubles, Split


class Fits:
    _rows: int

    def cross_val(self, y: npt.ArrayLike, folds: npt.ArrayLike) -> Doubles:
        """Each row's decision value from the SVM trained on the other folds."""
        splits = fold_splits(y, folds, self._rows)
        return out_of_fold(splits, self._fit(splits), np.shape(y))

    def decide(self, train_rows: npt.ArrayLike, y_train: npt.ArrayLike, test_rows: npt.ArrayLike) -> Doubles:
        """The decision values of `test_rows` from the SVM trained on `train_rows`, whose labels are `y_train`."""
        train, test = checked_rows(train_rows, self._rows), checked_rows(test_rows, self._rows)
        (decisions,) = self._fit([checked_split(train, checked_labels(y_train, len(train)), test)])
        return decisions if np.ndim(y_train) == 2 else decisions[0]

    def _fit(self, splits: list[Split]) -> list[Doubles]:
        """For each split, the decision values of its test rows under each labelling."""
        raise NotImplementedError


def out_of_fold(splits: list[Split], by_split: list[Doubles], shape: tuple[int, ...]) -> Doubles:
    decisions = np.empty(shape)
    for split, values in zip(splits, by_split, strict=True):
        np.atleast_2d(decisions)[:, split.test] = values
    return decisions
