"""The SVM of a cell, fitted again on other rows or labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.classify.fitted import Embedding, Vectors, with_decisions
from viscon.classify.solved import solved_once
from viscon.domain.folds import FOLDS
from viscon.io.schemas import PICTURE

if TYPE_CHECKING:
    from viscon.classify.svm import Fits

Decisions = npt.NDArray[np.floating]


@dataclass(frozen=True)
class Refitter:
    """Results are kept in `store` under a digest of their problem and of `solver`, so none is solved twice."""

    store: str | None = None
    solver: str = ""
    memory_mb: float = 2048
    threads: int = 1

    def cross_validate(self, embedding: Embedding, sample: pl.DataFrame) -> pl.DataFrame:
        """The sample with its out-of-fold decision values."""
        return sample.with_columns(decision=self.relabeller(embedding, sample)(sample["y"].to_numpy()))

    def relabeller(self, embedding: Embedding, sample: pl.DataFrame) -> Callable[[npt.NDArray[np.int8]], Decisions]:
        """Gives out-of-fold decision values for a labelling of the sample, or for each row of a matrix of them."""
        vectors, folds = embedding(sample), sample["fold"].to_numpy()
        svm = cache(lambda: self._svm(vectors))
        return lambda labels: self._kept([vectors, labels, folds], lambda: svm().cross_val(labels, folds))

    def apply_across(self, embedding: Embedding, samples: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
        """For each sample, its decisions on the pictures of all samples, each by the SVM that left its fold out."""
        pictures = pl.concat(sample.select(*PICTURE, "fold") for sample in samples).unique().sort(PICTURE)
        vectors, folds = embedding(pictures), pictures["fold"].to_numpy()
        svm = cache(lambda: self._svm(vectors))

        def decisions(labels: npt.NDArray[np.int8]) -> Decisions:
            values = np.empty(len(pictures))
            for fold in range(FOLDS):
                train = (labels != 0) & (folds != fold)
                values[folds == fold] = svm().decide(train, labels[train], folds == fold)
            return values

        labelled = (pictures.join(sample, on=PICTURE, how="left", maintain_order="left") for sample in samples)
        labels = np.stack([rows["y"].fill_null(0).to_numpy() for rows in labelled])
        by_sample = self._kept(["across", vectors, labels, folds], lambda: np.stack(list(map(decisions, labels))))
        return [pictures.select(PICTURE).with_columns(decision=values) for values in by_sample]

    def cross_validate_each(self, embedding: Embedding, samples: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
        """Several samples, which share their distances if they overlap enough to gain by it."""
        pictures = pl.concat(sample.select(PICTURE) for sample in samples).n_unique()
        if pictures > 1.5 * max(map(len, samples)):
            return [self.cross_validate(embedding, sample) for sample in samples]
        applied = self.apply_across(embedding, samples)
        return [with_decisions(sample, decisions) for sample, decisions in zip(samples, applied, strict=True)]

    def _svm(self, vectors: Vectors) -> "Fits":
        from viscon.classify import svm  # loading it takes longer than reusing a result

        if svm.is_small(vectors, self.memory_mb):
            return svm.SmallSVM(vectors, self.threads)
        return svm.SharedSVM(vectors, memory_mb=self.memory_mb, threads=self.threads)

    def _kept(self, problem: list[Any], solve: Callable[[], Decisions]) -> Decisions:
        return solve() if self.store is None else solved_once(self.store, [self.solver, self.memory_mb], problem, solve)
