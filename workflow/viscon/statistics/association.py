"""The slope of an outcome on one measure of the picture, where pictures of a group count once."""

import numpy as np
import numpy.typing as npt
import polars as pl
from scipy import sparse, stats

Values = npt.NDArray[np.float64]
Codes = npt.NDArray[np.int64]  # numbers from 0, without gaps


def codes(names: pl.Series) -> Codes:
    return names.rank("dense").to_numpy().astype(np.int64) - 1


def sums_by(labels: Codes, values: Values) -> Values:
    """For each label, the sum of its rows."""
    return np.asarray(sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels))))) @ values)


def centred(values: Values, strata: Codes) -> Values:
    """Each row less the mean of its stratum. What is left of a constant is exactly 0."""
    means = (sums_by(strata, values).T / np.bincount(strata)).T
    return np.round(values - means[strata], 12)


def product_variance(x: Values, y: Values, units: Codes, residual_df: int) -> Values:
    """The variance of the sum of x times y, for centred columns that are unrelated.

    It is the larger of two estimates. One allows for groups and unequal spread, but is far too small where a rare
    outcome happens never to meet a high x. The other, the textbook's, is too small where they happen to meet often.
    """
    robust = (sums_by(units, x * y) ** 2).sum(axis=0) * len(x)
    return np.asarray(np.maximum(robust, (x**2).sum(axis=0) * (y**2).sum(axis=0)) / residual_df)


def slope(x: Values, y: Values, strata: Codes, units: Codes) -> tuple[float, float, float, float] | None:
    """The least-squares slope within strata, its 95% interval and its two-sided p-value; None if either is constant."""
    x, y = centred(x, strata), centred(y, strata)
    residual_df = len(x) - (strata.max() + 1) - 1
    if residual_df < 1 or not x.any() or not y.any():
        return None
    estimate = (x @ y) / (x @ x)
    error = max(float(np.sqrt(product_variance(x, y - estimate * x, units, residual_df)) / (x @ x)), 1e-12)
    student = stats.t(min(residual_df, units.max()))
    half = student.ppf(0.975) * error
    return float(estimate), float(estimate - half), float(estimate + half), float(2 * student.sf(abs(estimate) / error))


def false_discovery_rates(p_values: pl.Series) -> pl.Series:
    """Benjamini and Hochberg's corrected p-values, over those that are not null."""
    tested = p_values.is_not_null().arg_true()
    corrected = stats.false_discovery_control(p_values.drop_nulls().to_numpy())
    return p_values.clone().scatter(tested, corrected) if len(tested) else p_values
