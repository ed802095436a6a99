"""The mean of each property at each level of a variable."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from viscon.io.labels import scale_of, scan_labels
from viscon.io.outputs import About
from viscon.io.variables import read_levels, with_labels
from viscon.report.tables import TableFiles, write_table
from viscon.report.wording import Row
from viscon.statistics.crossed import mean_interval

_COLUMNS = {
    **dict.fromkeys(["language", "property", "variable", "level"], pl.String),
    **dict.fromkeys(["mean", "ci_low", "ci_high"], pl.Float64),
    **dict.fromkeys(["n_captions", "n_images", "n_participants"], pl.Int64),
    **dict.fromkeys(["scale", "note"], pl.String),
}


def write_rates(
    columns: Path, labels: Mapping[str, list[Path]], variables: list[str], out: TableFiles, about: About
) -> None:
    rows = []
    for variable in variables:
        levels = read_levels(columns, variable)
        for name, files in labels.items():
            found = rates(with_labels(levels, files), scale_of(scan_labels(files)))
            rows += [{"property": name, "variable": variable, **row} for row in found]
    write_table(pl.DataFrame(rows, schema=_COLUMNS), out, about)


def rates(labelled: pl.DataFrame, scale: str) -> Iterator[Row]:
    ordered = labelled.sort("language", "level", maintain_order=True)
    for (language, level), captions in ordered.partition_by("language", "level", as_dict=True).items():
        mean, low, high = mean_interval(captions, scale)
        people = captions["participant"].drop_nulls().n_unique()
        note = "one participant: the interval is about this person alone" if people == 1 else None
        yield {
            **{"language": language, "level": level, "mean": mean, "ci_low": low, "ci_high": high, "scale": scale},
            "n_captions": len(captions),
            "n_images": captions["picture"].n_unique(),
            "n_participants": people or None,
            "note": "one picture: no interval" if low is None else note,
        }
