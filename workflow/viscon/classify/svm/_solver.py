"""Solves SVMs whose distances exceed the budget, one working set after another.

The problems (folds, labellings) advance together on the same working set, so they share every block of distances.
The residuals of test rows are updated with the rest, which makes them the predictions.
"""

import logging
import time

import numpy as np
import torch

import viscon.classify.svm._smo as smo
from viscon.classify.svm._distances import Distances
from viscon.classify.svm._limits import SVMStalled, round_limit, step_limit
from viscon.classify.svm._threads import run_each
from viscon.classify.svm._types import Doubles, Labels, Rows, Split
from viscon.classify.svm._working_set import WorkingSet
from viscon.runtime.progress import Progress

LOG_INTERVAL = 10.0
# While violators wait outside the working set, it is not worth solving to more than this share of the gap.
_ROUGH = 0.1


def fit_in_working_sets(
    distances: Distances, splits: list[Split], threads: int, progress: Progress | None
) -> list[Doubles]:
    """For each split, the decision values of its test rows under each labelling."""
    decisions = [np.empty((len(split.labels), len(split.test))) for split in splits]
    problems = [(s, labelling) for s, split in enumerate(splits) for labelling in range(len(split.labels))]
    gammas = [distances.gamma(split.train) for split in splits]
    needed = np.unique(np.concatenate([rows for split in splits for rows in (split.train, split.test)]))
    for start in range(0, len(problems), distances.budget.problems):
        batch = problems[start : start + distances.budget.problems]
        labels = np.stack([splits[s].labels_among(distances.rows, labelling) for s, labelling in batch])
        solved = _Solver(distances, labels, [gammas[s] for s, _ in batch], needed).solve(threads)
        for (s, labelling), values in zip(batch, solved, strict=True):
            decisions[s][labelling] = values[splits[s].test]
        if progress:
            progress.advance(len(batch))
    return decisions


class _Solver:
    """`labels` has a row for each problem, with 0 where it does not train. `needed` has the training and test rows."""

    def __init__(self, distances: Distances, labels: Labels, gammas: list[float], needed: Rows) -> None:
        device = distances.device
        self._distances, self._gammas, self._set = distances, gammas, WorkingSet(distances)
        self._labels = torch.from_numpy(labels).to(device)
        self._needed = torch.from_numpy(needed).to(device)
        self._residuals = self._labels.double()
        self._coefficients = torch.zeros_like(self._residuals)
        self._waited = torch.ones(distances.rows, dtype=torch.float64, device=device)  # rounds since a row's last turn
        self._random = torch.Generator(device).manual_seed(0)

    def solve(self, threads: int) -> Doubles:
        """The decision values of each problem, valid on the needed rows."""
        logged, rounds = time.monotonic(), 0
        while (gaps := self._gaps()).max() >= smo.TOLERANCE:
            if rounds == round_limit(len(self._needed), self._set.capacity):
                raise SVMStalled(rounds, "working sets")
            violations = self._violations(gaps)
            violators = int((violations >= 0).sum())
            if time.monotonic() - logged >= LOG_INTERVAL:
                logged = time.monotonic()
                logging.info(
                    "SVM: after %d working sets %d rows may still move; the gap is %.3g, and must fall below %g",
                    *(rounds, violators, gaps.max(), smo.TOLERANCE),
                )
            self._set.hold(self._choose(violations))
            share = _ROUGH if violators > self._set.capacity else 0
            tolerances = {p: max(share * gap, smo.TOLERANCE / 2) for p, gap in enumerate(gaps) if gap >= smo.TOLERANCE}
            self._optimise(tolerances, threads)
            rounds += 1
        labels, coefficients, residuals = (t.cpu().numpy() for t in (self._labels, self._coefficients, self._residuals))
        intercepts = [smo.intercept(*problem) for problem in zip(labels, coefficients, residuals, strict=True)]
        return labels - residuals + np.array(intercepts)[:, None]

    def _movable(self) -> tuple[torch.Tensor, torch.Tensor]:
        """The residuals of the rows whose coefficient can rise, and of those whose coefficient can fall."""
        rising = self._residuals.where(self._coefficients < self._labels.clamp(min=0), -torch.inf)
        falling = self._residuals.where(self._coefficients > self._labels.clamp(max=0), torch.inf)
        return rising, falling

    def _gaps(self) -> Doubles:
        """How far each problem is from optimal, by SVC's measure."""
        rising, falling = self._movable()
        return (rising.amax(1) - falling.amin(1)).cpu().numpy()

    def _violations(self, gaps: Doubles) -> torch.Tensor:
        """How far each row is on the wrong side of the intercept, in the unsolved problem where it is worst."""
        rising, falling = self._movable()
        # The intercept of least hinge loss has as many residuals above it as there are negative rows. By it, the
        # violators want to rise by as much in all as they want to fall, so any random set of them can move.
        ranked = self._residuals.where(self._labels != 0, -torch.inf).sort(1, descending=True).values
        negatives = (self._labels < 0).sum(1, keepdim=True)
        intercepts = (ranked.gather(1, negatives - 1) + ranked.gather(1, negatives)) / 2
        unsolved = np.flatnonzero(gaps >= smo.TOLERANCE).tolist()
        violations = torch.maximum(rising - intercepts, intercepts - falling)[unsolved].amax(0)
        # With the worst pair in the set, every round makes progress.
        worst = int(gaps.argmax())
        return violations.index_fill_(0, torch.stack([rising[worst].argmax(), falling[worst].argmin()]), torch.inf)

    def _choose(self, violations: torch.Tensor) -> torch.Tensor:
        """Violators at random, those that waited longest being likeliest; then the rows nearest to violating.

        The worst violators would be a poor choice: they all pull one way, so successive sets undo each other.
        """
        luck = torch.rand(len(violations), generator=self._random, dtype=torch.float64, device=violations.device)
        priority = torch.where((violations >= 0) & violations.isfinite(), self._waited * luck, violations)
        chosen = priority.argsort(descending=True, stable=True)[: self._set.capacity]
        chosen = chosen[priority[chosen] > -torch.inf]
        self._waited.add_(1).index_fill_(0, chosen, 1)
        return chosen

    def _optimise(self, tolerances: dict[int, float], threads: int) -> None:
        """Run SMO on the working set for the given problems, and pass the changes on to all other rows."""
        rows, matrix = self._set.rows, self._set.matrix
        labels, coefficients, residuals = (
            values.index_select(1, rows).cpu().numpy() for values in (self._labels, self._coefficients, self._residuals)
        )

        def optimise(p: int) -> None:
            problem = self._gammas[p], labels[p], coefficients[p], residuals[p]
            smo.optimise(matrix, *problem, tolerances[p], step_limit(len(rows)))

        problems = list(tolerances)
        run_each(optimise, problems, threads)
        updated = torch.from_numpy(coefficients).to(rows.device)
        steps = (updated - self._coefficients[:, rows])[problems]
        self._coefficients[:, rows] = updated
        self._residuals[:, rows] = torch.from_numpy(residuals).to(rows.device)

        moved, outside = steps.any(0), self._needed[~torch.isin(self._needed, rows)]
        sums = self._distances.kernel_sums(rows[moved], steps[:, moved], [self._gammas[p] for p in problems], outside)
        for p, change in zip(problems, sums, strict=True):
            self._residuals[p, outside] -= change
