"""What counts as a usable cross-validation, and how it is scored."""

import polars as pl

FOLDS = 5


def too_small(sample: pl.DataFrame) -> str | None:
    """Why the sample cannot be cross-validated, or None if it can."""
    if sample.is_empty():
        return "too few images: none is left after balancing, as no picture has a counterpart across the cut"
    if sample.select("fold", "y").n_unique() < 2 * FOLDS:
        return f"too few images: {len(sample)} after balancing do not put both classes in each of {FOLDS} folds"
    return None


def fold_accuracies(predictions: pl.DataFrame) -> pl.Series:
    """The percentage of each fold's images that is predicted correctly."""
    correct = (pl.col("decision") > 0) == (pl.col("y") > 0)
    return predictions.group_by("fold").agg(accuracy=100 * correct.mean()).sort("fold")["accuracy"]
