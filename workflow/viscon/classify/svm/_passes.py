"""Gets near the optimum with few distances, where the working set holds a small share of the rows.

A pass deals the rows that may still move into working sets. Only the rows of a set are brought up to date, so the
others cost nothing. The guesses made here affect the time alone, as the solver then checks every row.
"""

import math
from statistics import fmean

import torch

from viscon.classify.svm._distances import Distances
from viscon.classify.svm._problems import ROUGH, Problems

_SAFE_DRIFTS = 3.0  # a row sits a pass out while its residuals are this many typical drifts from violating
_PROGRESS = 3.0  # the gap after a pass is about this many times smaller than the widest met in it
_MOST_PASSES = 30
_LANDMARKS = 32


class Passes:
    def __init__(self, problems: Problems, distances: Distances) -> None:
        self._problems = problems
        self._drift = torch.zeros_like(problems.residuals[0])  # how far a row's residuals may be out of date
        self._unrest = torch.zeros_like(self._drift)  # how far it moved in its last turns, against the other rows
        self._places = distances.to_landmarks(problems.luck(distances.rows).argsort()[:_LANDMARKS])

    def approach(self) -> None:
        """Make passes until the gap seems closed, or until the rows that may move fit one working set."""
        problems = self._problems
        rows = problems.labels.any(0).nonzero()[:, 0]
        self._pass(rows)
        for _ in range(_MOST_PASSES):
            gap = self._pass(rows)
            # A few rows settle slowly while chance keeps them in separate sets, so they get a turn together.
            restless = self._unrest[rows] * (0.1 + problems.luck(len(rows)))
            self._turn(rows[restless.topk(problems.capacity).indices], problems.tolerance())
            rows = (problems.violations().amax(0) >= -_SAFE_DRIFTS * self._drift).nonzero()[:, 0]
            if gap < _PROGRESS * problems.tolerance() or len(rows) <= problems.capacity:
                break
        problems.update_all()

    def _pass(self, rows: torch.Tensor) -> float:
        """Give each row a turn. Return the widest gap met."""
        problems, tolerance = self._problems, self._problems.tolerance()
        sets = self._deal(rows[problems.luck(len(rows)).argsort()], math.ceil(len(rows) / problems.capacity))
        gaps, missed = [], []
        for chosen in sets:
            gap, change = self._turn(chosen, tolerance)
            gaps.append(gap)
            missed.append(change)
            problems.log(len(rows), gap)
        typical = fmean(missed)
        self._drift.square_().add_(typical**2).sqrt_()
        for number, chosen in enumerate(sets):
            self._drift[chosen] = typical * (1 - (number + 0.5) / len(sets))
        return max(gaps)

    def _deal(self, rows: torch.Tensor, count: int) -> list[torch.Tensor]:
        """Cut the rows into `count` sets, across random directions.

        Near rows settle sooner in one set. The cuts must be new in each pass, or the errors across them would persist.
        """
        if count == 1:
            return [rows]
        direction = self._problems.luck(self._places.shape[1]).float()
        rows = rows[(self._places[rows] @ (direction - direction.mean())).argsort(stable=True)]
        cut = len(rows) * (count // 2) // count
        return self._deal(rows[:cut], count // 2) + self._deal(rows[cut:], count - count // 2)

    def _turn(self, rows: torch.Tensor, tolerance: float) -> tuple[float, float]:
        """Improve on one working set. Return its gap beforehand, and the typical change that it had missed."""
        problems = self._problems
        stale, before = problems.residuals[:, rows], problems.coefficients[:, rows]
        problems.update(rows)
        missed, gaps = problems.residuals[:, rows] - stale, problems.gaps(rows)
        problems.improve(rows, {p: max(ROUGH * gap, tolerance / 4) for p, gap in enumerate(gaps)})
        steps = (problems.coefficients[:, rows] - before).square_().sum(0)
        self._unrest[rows] = self._unrest[rows] / 2 + (steps / steps.mean()).nan_to_num_()
        return float(gaps.max()), float(missed.sub_(missed.mean(1, keepdim=True)).abs_().mean())
