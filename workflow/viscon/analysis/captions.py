"""Every caption of a study with its labels and their evidence."""

from itertools import islice
from pathlib import Path

import polars as pl

from viscon.core.outputs import About
from viscon.core.schemas import CAPTIONS, LABELS

FORMAT = {"viscon.format": "labelled_captions/1"}


def labelled_captions(
    captions: Path, labels: list[Path], out: Path, label_counts: dict[str, int], about: About
) -> None:
    """Per property a nullable boolean, its evidence and, where it has any, its values.

    `label_counts` says how many of the files in `labels` each property has, in order.
    """
    table = CAPTIONS.scan(captions).drop("origin", "source_caption")
    files = iter(labels)
    for name, count in label_counts.items():
        found = LABELS.scan(islice(files, count))
        if not found.select((pl.col("values").list.len() > 0).any()).collect().item():
            found = found.drop("values")
        renamed = found.rename(
            {"label": name, "evidence": f"{name}_evidence", "values": f"{name}_values"}, strict=False
        )
        table = table.join(renamed, on="caption_id", how="left", maintain_order="left")
    table.with_columns(study=pl.lit(about["study"]), synthetic=pl.lit(about["synthetic"])).sink_parquet(
        out, metadata=FORMAT
    )
