"""The tables through which the steps of this analysis meet."""

import polars as pl

from viscon.io.schemas import PICTURE, PREDICTIONS
from viscon.io.store import Table

SIZES = (5, 10, 20)  # the numbers of phrases whose accuracy is measured

# `splits` numbers the SPLITS in which the phrase may be chosen.
CANDIDATES = Table("concept_candidates", 1, {"phrase": pl.String, "splits": pl.List(pl.Int8), "is_written": pl.Boolean})

# A property's phrases in the order of choice, once for each of its languages.
LISTED = Table(
    "concept_list",
    1,
    {
        **dict.fromkeys(["language", "phrase", "chosen_for"], pl.String),
        "rank": pl.Int64,
        "folds_chosen": pl.Int64,
        "synonyms": pl.List(pl.String),
    },
)

# Out-of-fold decision values from so many phrases; null where the sample is too small.
DECISIONS = Table("concept_decisions", 1, {"language": pl.String, "n_phrases": pl.Int64, **PREDICTIONS.columns})

# Each picture's score for each listed phrase, in standard deviations from the phrase's mean.
SCORES = Table("concept_scores", 1, {**dict.fromkeys([*PICTURE, "phrase"], pl.String), "score": pl.Float32})
