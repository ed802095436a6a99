"""Predicts, from a picture's features, the chance that a caption of it has a property.

The SVM of a cell sees a balanced sample and only the side of the cut, so its values are no probabilities. Here a ridge
regression scores every picture, and a logistic curve, fitted to held-out scores, turns a score into a probability.
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

Doubles = npt.NDArray[np.float64]

COMPONENTS = 512
_PENALTIES = np.logspace(-1, 2.5, 8)  # times the mean variance of a component, per 1,000 pictures


class Curve(NamedTuple):
    intercept: float
    slope: float
    is_share: bool  # or else the mean of a count or a number, whose curve is a line

    def at(self, scores: Doubles) -> Doubles:
        line = self.intercept + self.slope * scores
        return 0.5 + 0.5 * np.tanh(line / 2) if self.is_share else line


class Predictor(NamedTuple):
    weights: Doubles
    curve: Curve
    held_out: Doubles  # each picture's prediction, from weights and a curve that were fitted without its fold

    def predict(self, components: Doubles) -> Doubles:
        return self.curve.at(components @ self.weights)


def principal_axes(features: npt.NDArray[np.float32]) -> npt.NDArray[np.float32]:
    """The features' mean, and below it the axes along which they vary most."""
    mean = features.mean(axis=0)
    centred = features - mean
    if len(centred) < centred.shape[1]:
        axes = np.linalg.svd(centred, full_matrices=False).Vh
    else:
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors.T[::-1]
    return np.vstack([mean, axes[:COMPONENTS]])


def projected(features: npt.NDArray[np.float32], axes: npt.NDArray[np.float32]) -> Doubles:
    return ((features - axes[0]) @ axes[1:].T).astype(np.float64)


def fit_predictor(
    x: Doubles, p: Doubles, captions: Doubles, folds: npt.NDArray[np.integer], is_share: bool
) -> Predictor:
    """`x` holds the pictures' components, and `p` the mean label of each one's `captions`."""
    tests = [folds == fold for fold in np.unique(folds)]
    weighted = x * (captions / captions.mean())[:, None]
    grams = [weighted[test].T @ x[test] for test in tests]
    whole = np.sum(grams, axis=0)
    penalties = _PENALTIES * 1000 * (x.var(axis=0).mean() or 1.0)
    scores, errors, weights = np.empty((len(x), len(penalties))), np.zeros(len(penalties)), []
    for test, gram in zip(tests, grams, strict=True):
        deviations = p - np.average(p[~test], weights=captions[~test])
        values, vectors = np.linalg.eigh(whole - gram)
        moments = vectors.T @ (weighted.T @ (deviations * ~test))
        weights.append(vectors @ (moments[:, None] / (values[:, None] + penalties)))
        scores[test] = x[test] @ weights[-1]
        errors += captions[test] @ (scores[test] - deviations[test, None]) ** 2
    best = int(np.argmin(errors))
    score, held_out = scores[:, best], np.empty(len(x))
    for test in tests:
        held_out[test] = _curve(score[~test], p[~test], captions[~test], is_share).at(score[test])
    # The folds' mean has the scale that the curve was fitted to, which a fit on all pictures would not.
    return Predictor(np.mean(weights, axis=0)[:, best], _curve(score, p, captions, is_share), held_out)


def _curve(scores: Doubles, p: Doubles, captions: Doubles, is_share: bool) -> Curve:
    """The likeliest rising curve, by Newton's method. Its mean over the captions is their real rate."""
    rate = float(np.average(p, weights=captions))
    flat = Curve(rate, 0.0, is_share=False)
    if not (spread := scores.std()) or not np.ptp(p):
        return flat
    design = np.column_stack([np.ones(len(p)), scores / spread])
    prior = np.diag([0.0, 1.0 if is_share else 0.0])  # keeps the slope finite if the scores part the labels fully
    terms = np.array([np.log(rate / (1 - rate)) if is_share else rate, 0.0])
    for _ in range(100):
        fitted = Curve(terms[0], terms[1], is_share).at(design[:, 1])
        variance = captions * fitted * (1 - fitted) if is_share else captions
        step = np.linalg.solve(
            design.T * variance @ design + prior, design.T @ (captions * (p - fitted)) - prior @ terms
        )
        terms += step / max(1.0, np.abs(step).max()) if is_share else step
        if np.abs(step).max() < 1e-9:
            break
    return Curve(terms[0], terms[1] / spread, is_share) if terms[1] > 0 else flat
