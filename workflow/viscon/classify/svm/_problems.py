"""SVMs in the making whose distances exceed the budget.

The problems (folds, labellings) advance together on the same working set, so they share every block of distances.
A row's residuals are brought up to date only when they are asked for. A coefficient that has moved several times
since then costs one distance, not several. The residuals of test rows are the predictions.
"""

import logging
import time

import numpy as np
import torch

import viscon.classify.svm._compiled as compiled
from viscon.classify.svm._distances import Distances, Stair
from viscon.classify.svm._limits import SVMStalled, round_limit, step_limit
from viscon.classify.svm._threads import run_each
from viscon.classify.svm._types import Doubles, Labels, Rows
from viscon.classify.svm._working_set import WorkingSet

LOG_INTERVAL = 10.0
ROUGH = 0.1  # while violators wait outside the working set, it is not worth solving to more than this share of the gap
_MOVES_PER_ROW, _MOST_STAIRS = 8, 12  # as many as the budget has room for
_SVC_TOLERANCE = 1e-3
_MANY_FREE_ROWS = 1000  # with so many to pin them down, decision values are off by less than the gap


class Problems:
    """`labels` has a row for each problem, with 0 where it does not train. `needed` has the training and test rows."""

    def __init__(self, distances: Distances, labels: Labels, gammas: list[float], needed: Rows, threads: int) -> None:
        device = distances.device
        self._distances, self._gammas, self._threads, self._set = distances, gammas, threads, WorkingSet(distances)
        self.capacity = self._set.capacity
        self.rounds, self._logged = 0, time.monotonic()
        self.labels = torch.from_numpy(labels).to(device)
        self.needed = torch.from_numpy(needed).to(device)
        self.residuals = self.labels.double()
        self.coefficients = torch.zeros_like(self.residuals)
        # For each round that some row has yet to see: the rows that moved, and their coefficients before it.
        self._moves: list[tuple[torch.Tensor, torch.Tensor]] = []
        self._seen = torch.zeros(distances.rows, dtype=torch.int64, device=device)  # how many of them a row has seen
        self._random = torch.Generator(device).manual_seed(0)

    def luck(self, count: int) -> torch.Tensor:
        """Random numbers between 0 and 1, the same in every run."""
        return torch.rand(count, generator=self._random, dtype=torch.float64, device=self.labels.device)

    def improve(self, rows: torch.Tensor, tolerances: dict[int, float]) -> None:
        """Run SMO on these rows, which must be up to date, for the problems that have a tolerance."""
        if self.rounds == round_limit(len(self.needed), self.capacity):
            raise SVMStalled(self.rounds, "working sets")
        self.rounds += 1
        self._set.hold(rows)
        rows, matrix = self._set.rows, self._set.matrix
        labels, coefficients, residuals = (
            values.index_select(1, rows).cpu().numpy() for values in (self.labels, self.coefficients, self.residuals)
        )

        def optimise(p: int) -> None:
            problem = self._gammas[p], labels[p], coefficients[p], residuals[p]
            compiled.optimise(matrix, *problem, tolerances[p], step_limit(len(rows)))

        run_each(optimise, list(tolerances), self._threads)
        before, after = self.coefficients[:, rows], torch.from_numpy(coefficients).to(rows.device)
        self.coefficients[:, rows] = after
        self.residuals[:, rows] = torch.from_numpy(residuals).to(rows.device)
        moved = (after != before).any(0)
        self._moves.append((rows[moved], before[:, moved]))
        self._seen[rows] = len(self._moves)
        if sum(len(moved) for moved, _ in self._moves) > _MOVES_PER_ROW * len(self._seen):
            self.update_all()

    def update(self, rows: torch.Tensor) -> None:
        """Bring the residuals of these rows up to date. The longer a row has waited, the more sources it needs."""
        seen, panel = self._seen[rows], self._distances.budget.panel
        waiting = set(seen.unique().tolist())
        change, is_source = torch.zeros_like(self.coefficients), torch.zeros_like(self._seen, dtype=torch.bool)
        sources, stairs = rows[:0], list[Stair]()
        for since in reversed(range(min(waiting), len(self._moves))):
            moved, before = self._moves[since]
            change[:, moved] = self.coefficients[:, moved] - before
            if since in waiting:
                sources = torch.cat([sources, (change.any(0) & ~is_source).nonzero()[:, 0]])
                is_source[sources] = True
                weights = change[:, sources].float()
                for targets in rows[seen == since].split(panel):
                    if len(stairs) == _MOST_STAIRS or len(targets) + sum(len(s.targets) for s in stairs) > panel:
                        self._pass_on(sources, stairs)
                        stairs = []
                    stairs.append(Stair(targets, weights))
        if stairs:
            self._pass_on(sources, stairs)
        self._seen[rows] = len(self._moves)

    def update_all(self) -> None:
        self.update(self.needed)
        self._moves.clear()
        self._seen.zero_()

    def movable(self, rows: torch.Tensor | slice = slice(None)) -> tuple[torch.Tensor, torch.Tensor]:
        """The residuals of the rows whose coefficient can rise, and of those whose coefficient can fall."""
        labels, coefficients, residuals = self.labels[:, rows], self.coefficients[:, rows], self.residuals[:, rows]
        rising = residuals.where(coefficients < labels.clamp(min=0), -torch.inf)
        falling = residuals.where(coefficients > labels.clamp(max=0), torch.inf)
        return rising, falling

    def gaps(self, rows: torch.Tensor | slice = slice(None)) -> Doubles:
        """How far each problem is from optimal on these rows, by SVC's measure."""
        rising, falling = self.movable(rows)
        return (rising.amax(1) - falling.amin(1)).cpu().numpy()

    def violations(self) -> torch.Tensor:
        """For each problem, how far each row is on the wrong side of the intercept."""
        # The intercept of least hinge loss has as many residuals above it as there are negative rows. By it, the
        # violators want to rise by as much in all as they want to fall, so any random set of them can move.
        ranked = self.residuals.where(self.labels != 0, -torch.inf).sort(1, descending=True).values
        negatives = (self.labels < 0).sum(1, keepdim=True)
        intercepts = (ranked.gather(1, negatives - 1) + ranked.gather(1, negatives)) / 2
        rising, falling = self.movable()
        return torch.maximum(rising.sub_(intercepts), falling.neg_().add_(intercepts))

    def tolerance(self) -> float:
        """The gap to stop at: SVC's own if more rows lie between their bounds than fit, as each digit is then dear."""
        free = int(((self.coefficients != 0) & (self.coefficients != self.labels)).any(0).sum())
        return _SVC_TOLERANCE if free > max(self.capacity, _MANY_FREE_ROWS) else compiled.TOLERANCE

    def decisions(self) -> Doubles:
        """The decision values of each problem, valid on the needed rows once all are up to date."""
        labels, coefficients, residuals = (t.cpu().numpy() for t in (self.labels, self.coefficients, self.residuals))
        intercepts = [compiled.intercept(*problem) for problem in zip(labels, coefficients, residuals, strict=True)]
        return labels - residuals + np.array(intercepts)[:, None]

    def log(self, unsettled: int, gap: float) -> None:
        if time.monotonic() - self._logged >= LOG_INTERVAL:
            self._logged = time.monotonic()
            logging.info(
                "SVM: after %d working sets %d rows may still move; the gap is %.3g, and must fall below %g",
                *(self.rounds, unsettled, gap, self.tolerance()),
            )

    def _pass_on(self, sources: torch.Tensor, stairs: list[Stair]) -> None:
        targets = torch.cat([stair.targets for stair in stairs])
        self.residuals[:, targets] -= self._distances.kernel_sums(sources, stairs, self._gammas)
