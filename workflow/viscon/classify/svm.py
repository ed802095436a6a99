"""The SVM of scikit-learn's `SVC()` (RBF kernel, C = 1, gamma="scale"), with distances shared between fits."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import torch

from viscon.classify import svm_smo as smo
from viscon.classify.svm_budget import divide_budget
from viscon.classify.svm_checks import (
    SVMInputError,
    checked_features,
    checked_labels,
    checked_rows,
    fold_splits,
    require_both_classes,
)
from viscon.classify.svm_distances import Distances
from viscon.classify.svm_sklearn import sklearn_cross_val
from viscon.classify.svm_smo import Doubles, Labels, Rows
from viscon.classify.svm_solver import Solver
from viscon.classify.svm_threads import exact_torch, run_each
from viscon.classify.svm_working_set import WorkingSet
from viscon.core.device import torch_device
from viscon.core.errors import unknown_name
from viscon.core.machine import usable_cpus

ENGINES = ("viscon", "sklearn")
DEFAULT_MEMORY_MB = 2048
_THREADS_FROM = 300  # rows; a smaller fit is over before a thread has started


def cross_val_decision(
    X: npt.ArrayLike,
    y: npt.ArrayLike,
    folds: npt.ArrayLike,
    *,
    engine: str = "viscon",
    device: str = "cpu",
    memory_mb: float = DEFAULT_MEMORY_MB,
    threads: int | None = None,
) -> Doubles:
    """Each row's decision value from the SVM trained on the other folds. Positive values predict +1.

    X is (n, d), y holds +1 and -1, and `folds` a fold number for each row. `memory_mb` bounds the memory used
    beside X. `threads` defaults to all cores. The engine "sklearn" is `SVC` itself, which runs on the CPU only.
    """
    if engine not in ENGINES:
        raise unknown_name("SVM engine", engine, ENGINES)
    if engine == "viscon":
        return SharedSVM(X, device=device, memory_mb=memory_mb, threads=threads).cross_val(y, folds)
    features = checked_features(X)
    labels = checked_labels(y, len(features))
    splits = fold_splits(folds, labels)
    return sklearn_cross_val(features, labels, splits, memory_mb, threads or usable_cpus()).reshape(np.shape(y))


class _Split(NamedTuple):
    train: Rows
    labels: Labels  # of the training rows; a row for each labelling
    test: Rows


class SharedSVM:
    """Any number of SVMs on rows of one feature matrix. Distances that fit `memory_mb` are computed only once.

    Labels may be a matrix with a row for each labelling; the decision values then have such rows too.
    """

    def __init__(
        self, X: npt.ArrayLike, *, device: str = "cpu", memory_mb: float = DEFAULT_MEMORY_MB, threads: int | None = None
    ) -> None:
        features = checked_features(X)
        self._rows = len(features)
        self._threads = (threads or usable_cpus()) if self._rows >= _THREADS_FROM else 1
        place = torch_device(device)
        self._budget = divide_budget(memory_mb, self._rows, features.shape[1], place)
        with exact_torch():
            self._distances = Distances(features, place, self._budget, self._threads)
        self._set = WorkingSet(self._distances)

    @property
    def distances_computed(self) -> int:
        """How many distances the fits so far have taken, at 2 * d operations each."""
        return self._distances.computed

    def cross_val(self, y: npt.ArrayLike, folds: npt.ArrayLike) -> Doubles:
        """Each row's decision value from the SVM trained on the other folds."""
        labels = checked_labels(y, self._rows)
        splits = [_Split(train, labels[:, train], test) for train, test in fold_splits(folds, labels)]
        decisions = np.empty(labels.shape)
        for split, values in zip(splits, self._fit(splits), strict=True):
            decisions[:, split.test] = values
        return decisions.reshape(np.shape(y))

    def decide(self, train_rows: npt.ArrayLike, y_train: npt.ArrayLike, test_rows: npt.ArrayLike) -> Doubles:
        """The decision values of `test_rows` from the SVM trained on `train_rows`, whose labels are `y_train`."""
        train, test = checked_rows(train_rows, self._rows), checked_rows(test_rows, self._rows)
        if len(np.unique(train)) < len(train):
            raise SVMInputError("A training row is listed twice. To weigh it double, repeat it in the features.")
        labels = checked_labels(y_train, len(train))
        require_both_classes(labels, "The training rows")
        (decisions,) = self._fit([_Split(train, labels, test)])
        return decisions if np.ndim(y_train) == 2 else decisions[0]

    def _fit(self, splits: list[_Split]) -> list[Doubles]:
        """For each split, the decision values of its test rows under each labelling."""
        decisions = [np.empty((len(split.labels), len(split.test))) for split in splits]
        gammas = [self._distances.gamma(split.train) for split in splits]
        problems = [(s, labelling) for s, split in enumerate(splits) for labelling in range(len(split.labels))]

        def labels_of(s: int, labelling: int) -> Labels:
            labels = np.zeros(self._rows, np.int8)
            labels[splits[s].train] = splits[s].labels[labelling]
            return labels

        if self._set.capacity == self._rows:
            if not len(self._set.rows):
                with exact_torch():
                    self._set.hold(torch.arange(self._rows, device=self._distances.device))
            matrix = self._set.matrix

            def fit(problem: tuple[int, int]) -> None:
                s, labelling = problem
                decisions[s][labelling] = smo.fit(matrix, gammas[s], labels_of(s, labelling))[splits[s].test]

            run_each(fit, problems, self._threads)
            return decisions
        needed = np.zeros(self._rows, bool)
        for split in splits:
            needed[split.train] = needed[split.test] = True
        for start in range(0, len(problems), self._budget.problems):
            batch = problems[start : start + self._budget.problems]
            labels = np.stack([labels_of(*problem) for problem in batch])
            with exact_torch():
                solver = Solver(self._distances, self._set, labels, [gammas[s] for s, _ in batch], needed)
                for (s, labelling), values in zip(batch, solver.solve(self._threads), strict=True):
                    decisions[s][labelling] = values[splits[s].test]
        return decisions
