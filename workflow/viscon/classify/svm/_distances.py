"""Squared distances between rows of features, from matrix products on the CPU or on CUDA."""

import time
import warnings
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import torch

import viscon.classify.svm._compiled as compiled
from viscon.classify.svm._budget import Budget
from viscon.classify.svm._threads import results_of, run_each
from viscon.classify.svm._types import Rows
from viscon.hardware.matrix_product import inner_products

_CENTRE_ROWS = 101
_CHUNK = 2**17  # values, so that a chunk in float64 stays in the processor's cache
COMPILED_ON = ("cpu",)  # where torch's separate passes over a block would be slow


class Stair(NamedTuple):
    """Targets that need the first so many sources."""

    targets: torch.Tensor
    weights: torch.Tensor  # in float32; a row for each problem, and a column for each of those sources


class _Vectors(NamedTuple):
    values: torch.Tensor  # centred
    norms: torch.Tensor  # squared

    def part(self, rows: slice) -> "_Vectors":
        return _Vectors(self.values[rows], self.norms[rows])


class Distances:
    """The features on their device. On the CPU they are not copied, so they may be memory-mapped."""

    def __init__(self, features: npt.NDArray[np.floating], device: torch.device, budget: Budget, threads: int) -> None:
        self.device, self.budget = device, budget
        self.rows, self.columns = features.shape
        self.computed = 0  # distances so far
        self._is_compiled = device.type in COMPILED_ON
        self._threads = min(threads, budget.tile_workers)
        with warnings.catch_warnings(action="ignore"):  # about read-only arrays; nothing is written
            self._features = torch.from_numpy(features).to(device)

        chunks = self._features.split(max(1, _CHUNK // self.columns) if device.type == "cpu" else budget.tile)
        means, variances = torch.empty((2, self.rows), dtype=torch.float64, device=device)
        for chunk, mean, variance in zip(chunks, *(v.split(len(chunks[0])) for v in (means, variances)), strict=True):
            values = chunk.to(torch.float64, copy=True)
            mean.copy_(values.mean(1))
            variance.copy_(values.sub_(mean[:, None]).square_().mean(1))
        self._means, self._variances = means.cpu().numpy(), variances.cpu().numpy()
        # Without centring, |a|^2 + |b|^2 - 2ab cancels to noise for the nearly equal vectors of a random encoder.
        # A median, because one far outlier would drag a mean away from all other rows.
        self._centre = self._features[:: -(-self.rows // _CENTRE_ROWS)].median(0).values
        # A power of two changes no digit, and keeps the squares of any features within float32's range.
        self._scale = 2.0 ** -(np.frexp(self._variance(np.arange(self.rows)))[1] // 2).item()

    def gamma(self, train: Rows) -> float:
        """SVC's gamma="scale" for these training rows, in the units of our distances."""
        variance = self._variance(train)
        return (1 / (self.columns * variance) if variance else 1.0) / self._scale**2

    def fill(self, matrix: torch.Tensor, rows: torch.Tensor, known: int) -> None:
        """Write the distances between `rows` into the top left of `matrix`, which has those of the first `known`."""

        def fill_tile(top: int, panel: _Vectors, left: int) -> None:
            right = min(left + self.budget.tile, len(rows))
            bottom = min(top + len(panel.norms), right)  # the rest lies below the diagonal
            block = _distances(panel.part(slice(bottom - top)), self._centred(rows[left:right]))
            matrix[top:bottom, left:right] = block
            matrix[left:right, top:bottom] = block.T.contiguous()  # twice as fast as a strided copy

        for top in range(0, len(rows), self.budget.panel):
            panel = self._centred(rows[top : top + self.budget.panel])
            lefts = range(max(top, known), len(rows), self.budget.tile)
            run_each(partial(fill_tile, top, panel), lefts, self._threads)
        matrix.diagonal().zero_()
        self.computed += (len(rows) ** 2 - known**2) // 2

    def kernel_sums(self, sources: torch.Tensor, stairs: list[Stair], gammas: list[float]) -> torch.Tensor:
        """For each problem and target, the sum of weight * kernel over the target's sources.

        The stairs go from the fewest sources to the most, and have at most a panel of targets in all. Stairs and
        problems share every block, so each source is read once.
        """
        panel = self._centred(torch.cat([stair.targets for stair in stairs]))
        edges = np.cumsum([0, *(len(stair.targets) for stair in stairs)])
        block_sums = _sums_compiled if self._is_compiled else _sums_in_torch
        tiles = [
            (first, slice(top, min(top + self.budget.tile, end)))
            for first, (start, end) in enumerate(pairwise([0, *(stair.weights.shape[1] for stair in stairs)]))
            for top in range(start, end, self.budget.tile)
        ]

        def tile_sums(task: tuple[int, slice]) -> torch.Tensor:
            first, tile = task
            weights = torch.stack([stair.weights[:, tile] for stair in stairs[first:]])
            targets = panel.part(slice(edges[first], None))
            return block_sums(self._centred(sources[tile]), targets, weights, edges[first:] - edges[first], gammas)

        sums = torch.zeros((len(gammas), edges[-1]), dtype=torch.float64, device=self.device)
        for (first, _), values in zip(tiles, results_of(tile_sums, tiles, self._threads), strict=True):
            sums[:, edges[first] :].add_(values)
        self.computed += sum(len(stair.targets) * stair.weights.shape[1] for stair in stairs)
        return sums

    def to_landmarks(self, landmarks: torch.Tensor) -> torch.Tensor:
        """The distances from every row to a few."""
        few, tiles = self._centred(landmarks), torch.arange(self.rows, device=self.device).split(self.budget.tile)
        self.computed += self.rows * len(landmarks)
        return torch.cat([_distances(self._centred(tile), few) for tile in tiles])

    def seconds_per_distance(self) -> float:
        """Timed on one tile, and taken to fall with the threads."""
        rows = torch.arange(min(self.rows, self.budget.tile), device=self.device)
        vectors = self._centred(rows)
        for _ in range(2):  # the first starts the library
            started = time.perf_counter()
            _distances(vectors, vectors)[0, 0].item()
        return (time.perf_counter() - started) / len(rows) ** 2 / self._threads

    def _variance(self, rows: Rows) -> float:
        return float(self._variances[rows].mean() + self._means[rows].var())

    def _centred(self, rows: torch.Tensor) -> _Vectors:
        if self._is_compiled:
            vectors = torch.empty((len(rows), self.columns), dtype=torch.float32, device=self.device)
            features = self._features.numpy()
            compiled.centre_rows(
                features, rows.numpy(), self._centre.numpy(), features.dtype.type(self._scale), vectors.numpy()
            )
        else:
            vectors = self._features.index_select(0, rows).sub_(self._centre).mul_(self._scale).float()
        return _Vectors(vectors, torch.linalg.vector_norm(vectors, dim=1).square_())


def _distances(left: _Vectors, right: _Vectors) -> torch.Tensor:
    block = inner_products(left.values, right.values)
    return torch.add(left.norms[:, None], block, alpha=-2, out=block).add_(right.norms).clamp_(min=0)


def _sums_in_torch(
    sources: _Vectors, targets: _Vectors, weights: torch.Tensor, edges: Rows, gammas: list[float]
) -> torch.Tensor:
    """As `sum_kernels`, on any device."""
    block = _distances(sources, targets)
    kernel, sums = torch.empty_like(block), block.new_empty((len(gammas), block.shape[1]))
    for problem, gamma in enumerate(gammas):
        if problem == 0 or gamma != gammas[problem - 1]:
            torch.mul(block, -gamma, out=kernel).expm1_()
        for stair, (left, right) in enumerate(pairwise(edges.tolist())):
            sums[problem, left:right] = weights[stair, problem] @ kernel[:, left:right]
    return sums


def _sums_compiled(
    sources: _Vectors, targets: _Vectors, weights: torch.Tensor, edges: Rows, gammas: list[float]
) -> torch.Tensor:
    products = inner_products(targets.values, sources.values)  # the other way round, MKL takes half as long again
    block = products.numpy(), sources.norms.numpy(), targets.norms.numpy(), weights.numpy()
    return torch.from_numpy(compiled.sum_kernels(*block, edges, np.array(gammas)))
