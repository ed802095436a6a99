"""The tables of the classifier's statistics, laid out for the page."""

import polars as pl

from viscon.analysis.display import Grid, Row, count, number, with_interval
from viscon.analysis.report.grids import by_property
from viscon.core.names import language_name

_BASELINES = {
    "collection_and_captions": "collection and caption count",
    "object_count": "object count",
    "object_classes": "object counts by class",
}
_GROUPS_SHOWN = 10


def _points(row: Row, value: str, prefix: str = "") -> str:
    return with_interval(row[value], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"], digits=1)


def picture_groups(table: pl.DataFrame) -> Grid:
    """The largest groups, and a count of the rest."""
    groups = table.partition_by("group")
    rows = []
    for group in groups[:_GROUPS_SHOWN]:
        names = ", ".join(group["image_id"].head(4)) + (", …" if len(group) > 4 else "")
        causes = {"near-copies": (group["has_near_copy"] == "true").any(), "scene": group["scene"].is_not_null().any()}
        rows.append([names, count(len(group)), " and ".join(filter(causes.get, causes)), group["note"][0] or ""])
    if rest := groups[_GROUPS_SHOWN:]:
        rows.append([f"Further groups: {len(rest):,}", count(sum(map(len, rest))), "", ""])
    return ["Group", "Pictures", "Joined as", "Note"], rows


def significance(table: pl.DataFrame) -> Grid:
    header = ["Language", "Encoder", "Property", "Images", "Accuracy (95% interval)", "AUC", "p", "Corrected p"]
    has_notes = table.drop_nulls("accuracy")["note"].is_not_null().any()

    def p(row: Row, column: str) -> str:
        """An unbeaten test only bounds its p-value."""
        return ("≤ " if row["n_as_good"] == 0 else "") + number(row[column], 4 if 0 < (row[column] or 0) < 0.001 else 3)

    return header + ["Note"] * has_notes, [
        [
            *(language_name(row["language"]), row["encoder"], row["property"], count(row["n_images"])),
            _points(row, "accuracy") or row["note"].partition(":")[0],
            *(number(row["auc"]), p(row, "p_value"), p(row, "p_adjusted")),
            *[(row["accuracy"] is not None and row["note"]) or ""] * has_notes,
        ]
        for row in table.iter_rows(named=True)
    ]


def encoder_differences(table: pl.DataFrame) -> Grid:
    named = table.with_columns(encoders=pl.format("{} − {}", "encoder_a", "encoder_b"))
    return by_property(named, lambda row: _points(row, "difference"), ("language", "encoders"))


def resampling(table: pl.DataFrame) -> Grid:
    def text(row: Row) -> str:
        return with_interval(row["accuracy"], row["min"], row["max"], digits=1)

    return by_property(table, text, ("language", "encoder"))


def baselines(table: pl.DataFrame) -> Grid:
    header = ["Language", "Encoder", "Property", "Baseline", "Its accuracy", "Encoder's lead", "Gain from the encoder"]
    return header, [
        [
            *(language_name(row["language"]), row["encoder"], row["property"]),
            _BASELINES.get(row["baseline"], row["baseline"]),
            number(row["accuracy"], 1) or row["note"].partition(":")[0],
            *(_points(row, "difference", "difference_"), _points(row, "gain", "gain_")),
        ]
        for row in table.iter_rows(named=True)
    ]


def networks(table: pl.DataFrame) -> Grid:
    def text(row: Row) -> str:
        return "" if row["accuracy"] is None else f"{row['accuracy']:.1f} ({row['difference']:+z.1f})"

    shape = pl.format("{} × {}", pl.col("hidden_layers").cast(pl.Int64), "activation")
    return by_property(table.with_columns(layers=shape), text, ("encoder", "layers"))
