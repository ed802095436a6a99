"""Solves SVMs whose distances exceed the budget, one working set after another.

All problems (folds, labellings) advance together on the same working set, so they share every block of distances.
The residuals of test rows are updated with the rest, which makes them the predictions.
"""

import logging
import time

import numpy as np
import torch

from viscon.classify import svm_smo as smo
from viscon.classify.svm_distances import Distances
from viscon.classify.svm_smo import Doubles, Labels
from viscon.classify.svm_threads import run_each
from viscon.classify.svm_working_set import WorkingSet

_LOG_INTERVAL = 10.0


class Solver:
    """`labels` has a row for each problem, with 0 where it does not train; `needed` marks all training and test rows."""

    def __init__(
        self, distances: Distances, working_set: WorkingSet, labels: Labels, gammas: list[float], needed: np.ndarray
    ) -> None:
        self._distances, self._set, self._gammas = distances, working_set, gammas
        self._labels = torch.from_numpy(labels).to(distances.device)
        self._needed = torch.from_numpy(needed).to(distances.device)
        self._residuals = self._labels.double()
        self._coefficients = torch.zeros_like(self._residuals)
        # Ties are broken in a fixed random order, as the rows may come sorted by class.
        order = np.random.default_rng(0).permutation(np.flatnonzero(labels.any(0)))
        self._candidates = torch.from_numpy(order).to(distances.device)

    def solve(self, threads: int) -> Doubles:
        """The decision values of each problem, valid on the needed rows."""
        logged, rounds = time.monotonic(), 0
        while True:
            gaps, urgency = self._violations()
            if gaps.max() < smo.TOLERANCE:
                break
            if time.monotonic() - logged >= _LOG_INTERVAL:
                logged = time.monotonic()
                logging.info("SVM: %d working sets done; gap %.3g, to fall below %g", rounds, gaps.max(), smo.TOLERANCE)
            ranked = urgency[self._candidates].argsort(descending=True, stable=True)
            self._set.hold(self._candidates[ranked[: self._set.capacity].sort().values])
            self._optimise(gaps, threads)
            rounds += 1
        labels, coefficients, residuals = (t.cpu().numpy() for t in (self._labels, self._coefficients, self._residuals))
        intercepts = [smo.intercept(*problem) for problem in zip(labels, coefficients, residuals, strict=True)]
        return labels - residuals + np.array(intercepts)[:, None]

    def _violations(self) -> tuple[Doubles, torch.Tensor]:
        """Each problem's gap to optimality, and how much each row needs to be in the next working set."""
        rising = self._residuals.where(self._coefficients < self._labels.clamp(min=0), -torch.inf)
        falling = self._residuals.where(self._coefficients > self._labels.clamp(max=0), torch.inf)
        highest, lowest = rising.max(1), falling.min(1)
        gaps = highest.values - lowest.values
        middle = ((highest.values + lowest.values) / 2)[:, None]
        urgency = torch.maximum(rising - middle, middle - falling)[gaps >= smo.TOLERANCE]
        urgency = urgency.amax(0) if len(urgency) else rising[0]
        worst = gaps.argmax()
        urgency[torch.stack([highest.indices[worst], lowest.indices[worst]])] = torch.inf
        return gaps.cpu().numpy(), urgency

    def _optimise(self, gaps: Doubles, threads: int) -> None:
        rows = self._set.rows
        labels, coefficients, residuals = (
            values.index_select(1, rows).cpu().numpy() for values in (self._labels, self._coefficients, self._residuals)
        )

        def optimise(p: int) -> None:
            smo.optimise(self._set.matrix, self._gammas[p], labels[p], coefficients[p], residuals[p], smo.TOLERANCE / 2)

        run_each(optimise, np.flatnonzero(gaps >= smo.TOLERANCE).tolist(), threads)
        updated = torch.from_numpy(coefficients).to(rows.device)
        steps = updated - self._coefficients[:, rows]
        self._coefficients[:, rows] = updated
        self._residuals[:, rows] = torch.from_numpy(residuals).to(rows.device)
        moved = steps.any(0)
        outside = self._needed.index_fill(0, rows, False).nonzero()[:, 0]
        self._residuals[:, outside] -= self._distances.kernel_sums(rows[moved], steps[:, moved], self._gammas, outside)
