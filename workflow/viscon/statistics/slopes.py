"""How P changes with a picture's score, where the pictures of a group count as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl
from scipy.stats import t as student

from viscon.domain.folds import units
from viscon.statistics.association import codes

LEVEL = 0.05
SLOPE: dict[str, Any] = {
    **dict.fromkeys(["effect", "ci_low", "ci_high", "p_value"], pl.Float64),
    "n_images": pl.Int64,
    "note": pl.String,
}
_MIN_UNITS = 10
_FLAT = 1e-10  # of a column's squares, the share that rounding may leave


def slopes(pictures: pl.DataFrame, scores: npt.NDArray[np.floating], within: Sequence[str] = ()) -> pl.DataFrame:
    """The SLOPE of the column `p` on each column of `scores`, with a 95% interval and a two-sided test.

    Only pictures that are alike in their collection and the columns `within` are compared. The variance is the larger
    of the classical one, which fails for groups and unequal spreads, and a jackknife's over groups, which fails where
    few pictures have the property.
    """
    unit = codes(units(pictures))
    stratum = codes(pictures.select(pl.struct("collection", *within)).to_series())
    n_units, n_strata = len(np.unique(unit)), len(np.unique(stratum))
    freedom = min(n_units - 1, len(pictures) - n_strata - 1)

    def centred(column: np.ndarray) -> np.ndarray | None:
        values = column - (np.bincount(stratum, column) / np.bincount(stratum))[stratum]
        return values if values @ values > _FLAT * (column @ column) else None

    def slope(column: np.ndarray) -> dict[str, Any]:
        if n_units < _MIN_UNITS or freedom < _MIN_UNITS - 2:
            return {"note": f"too few pictures: it takes {_MIN_UNITS} that can be compared and are not copies"}
        outcome, score = centred(pictures["p"].to_numpy()), centred(column)
        if outcome is None or score is None:
            return {"note": f"{'P' if outcome is None else 'the score'} does not vary"}
        squares = score @ score
        effect = score @ outcome / squares
        errors = outcome - effect * score
        classical = errors @ errors / (len(score) - n_strata - 1) / squares
        shifts = np.bincount(unit, score * errors) / np.maximum(squares - np.bincount(unit, score**2), _FLAT * squares)
        error = np.sqrt(max(classical, shifts @ shifts, _FLAT**2))
        half, p_value = student.ppf(0.975, freedom) * error, 2 * student.sf(abs(effect) / error, freedom)
        return {"effect": effect, "ci_low": effect - half, "ci_high": effect + half, "p_value": p_value}

    rows = [dict.fromkeys(SLOPE) | slope(column) | {"n_images": len(pictures)} for column in scores.T.astype(float)]
    return pl.DataFrame(rows, schema=SLOPE)


def adjusted(table: pl.DataFrame, question: Sequence[str]) -> pl.Series:
    """Holm's correction of the column `p_value`, which holds however the tests depend on each other.

    Rows that repeat the columns `question` and the p-value are one test, as for all languages and the only one.
    """
    keys = [*question, "p_value"]
    tests = table.select(keys).drop_nulls("p_value").unique().sort("p_value")
    holm = (pl.col("p_value") * (pl.len() - pl.int_range(pl.len()))).cum_max().clip(upper_bound=1)
    return table.select(keys).join(tests.with_columns(holm=holm), on=keys, how="left", maintain_order="left")["holm"]
