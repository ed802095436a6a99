"""The rows that SMO can work on, and their mutual distances."""

import numpy as np
import torch

from viscon.classify.svm._distances import Distances
from viscon.classify.svm._types import Floats


class WorkingSet:
    """It is also the cache: distances between rows that stay in the set are not computed again."""

    def __init__(self, distances: Distances) -> None:
        self._distances = distances
        self.capacity = distances.budget.working_set
        self.rows = torch.empty(0, dtype=torch.int64, device=distances.device)
        shape = (self.capacity, self.capacity)
        self._on_host = torch.from_numpy(np.empty(shape, np.float32))  # numpy asks for huge pages; torch does not
        self._matrix = self._on_host if self.rows.is_cpu else torch.empty_like(self._on_host, device=distances.device)

    @property
    def matrix(self) -> Floats:
        """Its top left corner holds the squared distances between `rows`."""
        return self._on_host.numpy()

    def hold(self, wanted: torch.Tensor) -> None:
        """Make these the rows of the set. Those that stay come first."""
        kept = torch.isin(self.rows, wanted).nonzero()[:, 0]
        rows = torch.cat([self.rows[kept], wanted[~torch.isin(wanted, self.rows)]])
        if len(kept) < len(self.rows):
            self._move_to_front(kept)
        self._distances.fill(self._matrix, rows, known=len(kept))
        self.rows = rows
        if self._on_host is not self._matrix:
            self._on_host[: len(rows)].copy_(self._matrix[: len(rows)])

    def _move_to_front(self, kept: torch.Tensor) -> None:
        # In place: `kept` ascends, so no row is overwritten before it is read.
        height = max(1, self._distances.budget.tile // 8)
        for top in range(0, len(kept), height):
            strip = self._matrix.index_select(0, kept[top : top + height])
            self._matrix[top : top + len(strip), : len(kept)] = strip.gather(1, kept.expand(len(strip), -1))
