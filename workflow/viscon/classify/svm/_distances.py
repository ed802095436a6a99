"""Squared distances between rows of features, from matrix products. The same code runs on the CPU and on CUDA."""

import math
import time
import warnings
from functools import partial

import numpy as np
import numpy.typing as npt
import torch

from viscon.classify.svm._budget import Budget
from viscon.classify.svm._threads import run_each
from viscon.classify.svm._types import Rows
from viscon.hardware.matrix_product import inner_products

_CENTRE_ROWS = 101
_CHUNK = 2**17  # values, so that a chunk in float64 stays in the processor's cache


class Distances:
    """The features on their device. On the CPU they are not copied, so they may be memory-mapped."""

    def __init__(self, features: npt.NDArray[np.floating], device: torch.device, budget: Budget, threads: int) -> None:
        self.device, self.budget = device, budget
        self.rows, self.columns = features.shape
        self.computed = 0  # distances so far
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

        def fill_tile(top: int, panel: torch.Tensor, norms: torch.Tensor, left: int) -> None:
            right = min(left + self.budget.tile, len(rows))
            bottom = min(top + len(panel), right)  # the rest lies below the diagonal
            block = self._block(panel[: bottom - top], norms[: bottom - top], rows[left:right])
            matrix[top:bottom, left:right] = block
            matrix[left:right, top:bottom] = block.T.contiguous()  # twice as fast as a strided copy

        for top in range(0, len(rows), self.budget.panel):
            panel, norms = self._centred(rows[top : top + self.budget.panel])
            lefts = range(max(top, known), len(rows), self.budget.tile)
            run_each(partial(fill_tile, top, panel, norms), lefts, self._threads)
        matrix.diagonal().zero_()
        self.computed += (len(rows) ** 2 - known**2) // 2

    def kernel_sums(
        self, sources: torch.Tensor, weights: torch.Tensor, gammas: list[float], targets: torch.Tensor
    ) -> torch.Tensor:
        """For each problem and target, the sum of weight * kernel over the sources. Problems share every block."""
        sums = torch.zeros((len(gammas), len(targets)), dtype=torch.float64, device=self.device)

        def add_tile(panel: torch.Tensor, norms: torch.Tensor, panel_weights: torch.Tensor, left: int) -> None:
            tile = slice(left, left + self.budget.tile)
            block = self._block(panel, norms, targets[tile])
            kernel = torch.empty_like(block)
            for problem, gamma in enumerate(gammas):
                if problem == 0 or gamma != gammas[problem - 1]:
                    torch.mul(block, -gamma / math.log(2), out=kernel).exp2_().sub_(1)  # exp2 is the fastest
                sums[problem, tile] += panel_weights[problem] @ kernel

        for top in range(0, len(sources), self.budget.panel):
            panel = slice(top, top + self.budget.panel)
            add = partial(add_tile, *self._centred(sources[panel]), weights[:, panel].float())
            run_each(add, range(0, len(targets), self.budget.tile), self._threads)
        self.computed += len(sources) * len(targets)
        return sums

    def seconds_per_distance(self) -> float:
        """Timed on one tile, and taken to fall with the threads."""
        rows = torch.arange(min(self.rows, self.budget.tile), device=self.device)
        vectors, norms = self._centred(rows)
        for _ in range(2):  # the first starts the library
            started = time.perf_counter()
            self._block(vectors, norms, rows)[0, 0].item()
        return (time.perf_counter() - started) / len(rows) ** 2 / self._threads

    def _variance(self, rows: Rows) -> float:
        return float(self._variances[rows].mean() + self._means[rows].var())

    def _centred(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors of these rows, and their squared lengths."""
        vectors = self._features.index_select(0, rows).sub_(self._centre).mul_(self._scale).float()
        return vectors, torch.linalg.vector_norm(vectors, dim=1).square_()

    def _block(self, panel: torch.Tensor, panel_norms: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        vectors, norms = self._centred(rows)
        block = inner_products(panel, vectors)
        return torch.add(panel_norms[:, None], block, alpha=-2, out=block).add_(norms).clamp_(min=0)
