"""Chooses phrases one by one, each for what it adds to a linear prediction of the class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.vision.phrases import Vectors

Mask = npt.NDArray[np.bool_]

SYNONYMS_FROM = 0.85  # the correlation of two phrases' scores
_NEW_VARIANCE = 0.01  # the share of a phrase's variance that the chosen ones must leave unexplained
_NEARLY_AS_GOOD = 0.9  # of the greatest gain
# A phrase that describes no picture can still predict, as "five bottles" does for five balls, and would mislead.
_FITS_FROM = 1.28  # standard deviations above the picture's mean score: about its best tenth of the phrases
_FITTED_SHARE = 0.02  # of the pictures


class Candidates(NamedTuple):
    vectors: Vectors
    is_contrast: Mask
    is_written: Mask  # as against taken from captions, which depends on the folds


class Sums(NamedTuple):
    """All that choosing needs of some pictures. Sums of different folds add up."""

    gram: np.ndarray  # features by features
    with_class: np.ndarray  # for each phrase, its scores times the class
    squares: np.ndarray  # for each phrase, its scores squared
    fitted: np.ndarray  # for each phrase, the pictures that it describes well
    class_squares: float
    pictures: int

    @staticmethod
    def total(parts: Sequence["Sums"]) -> "Sums":
        return Sums._make(map(sum, zip(*parts, strict=True)))


class Choice(NamedTuple):
    phrase: int
    t: float  # the lesser of its own and that of what it added; the best of thousands, so no test
    gain: float  # the share of the class's variance that it added
    synonyms: list[int]  # the most general first
    opposites: list[int]


def sums_of(sample: pl.DataFrame, pictures: Vectors, phrases: Candidates) -> Sums:
    """Pictures are compared within their collection."""
    scores = pictures @ phrases.vectors.T
    ordinary = scores[:, phrases.is_written & ~phrases.is_contrast]
    fitted = (scores > (ordinary.mean(axis=1) + _FITS_FROM * ordinary.std(axis=1))[:, None]).sum(axis=0)
    y, centred = sample["y"].to_numpy().astype(np.float32), pictures.copy()
    for rows in sample.with_row_index().group_by("collection").agg("index")["index"]:
        for values in (y, centred, scores):
            values[rows.to_numpy()] -= values[rows.to_numpy()].mean(axis=0)
    return Sums(centred.T @ centred, y @ scores, np.einsum("ij,ij->j", scores, scores), fitted, float(y @ y), len(y))


def choose(sums: Sums, phrases: Candidates, allowed: Mask, most: int) -> list[Choice]:
    """Of the phrases that add nearly the most, it takes the one whose score differs most between the classes, for
    how particular it is: "a fence" before "a gate", which is seen less clearly, and "a boy" before "a boy in orange".

    A phrase must push in the direction in which it goes alone, so that none is chosen only to correct another.
    """
    vectors, squares = phrases.vectors, np.maximum(sums.squares.astype(np.float64), 1e-12)
    particular = np.maximum((vectors**2).sum(axis=1), 1e-12)  # a general phrase is near the reference phrases
    left_squares, left_products, left_class = squares, sums.with_class.astype(np.float64), sums.class_squares
    basis = np.empty((0, len(vectors)))  # each phrase's products with the chosen ones, made orthonormal
    is_seen = phrases.is_contrast | (sums.fitted >= _FITTED_SHARE * sums.pictures)
    free = allowed & is_seen & (squares > 1e-9 * sums.pictures)
    chosen: list[Choice] = []
    while len(chosen) < most and left_class > 1e-6 and (freedom := sums.pictures - len(chosen) - 2) > 0:
        usable = free & (left_squares > _NEW_VARIANCE * squares) & (left_products * sums.with_class > 0)
        if not usable.any():
            break
        gains = np.where(usable, left_products**2 / np.maximum(left_squares, 1e-12), 0)
        best = int(np.where(gains >= _NEARLY_AS_GOOD * gains.max(), abs(left_products) / particular, 0).argmax())
        products = vectors @ (sums.gram @ vectors[best])
        likeness = products / np.sqrt(squares * squares[best])
        free[best] = False
        merged = np.flatnonzero(free & (abs(likeness) >= SYNONYMS_FROM))
        merged = merged[np.argsort(particular[merged], kind="stable")]
        free[merged] = False
        alone = sums.with_class[best] ** 2 / squares[best]
        shares = gains[best] / left_class, alone / sums.class_squares
        t = np.sqrt(freedom * min(shares) / max(1 - min(shares), 1e-9))
        synonyms, opposites = (merged[sign * likeness[merged] > 0].tolist() for sign in (1, -1))
        chosen.append(Choice(best, float(t), float(gains[best] / sums.class_squares), synonyms, opposites))
        length = np.sqrt(left_squares[best])
        new = (products - basis[:, best] @ basis) / length
        left_products = left_products - new * left_products[best] / length
        left_squares, left_class = left_squares - new**2, left_class - gains[best]
        basis = np.vstack([basis, new])
    return chosen
