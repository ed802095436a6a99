"""The listed phrases as English captions, so that a property's own rule can label them."""

from pathlib import Path

import polars as pl

from viscon.analyses.concepts.tables import LISTED
from viscon.io.schemas import CAPTIONS
from viscon.vision.vocabulary import CONTRAST


def write_as_captions(listed: list[Path], out: Path) -> None:
    """A phrase is its own caption_id. Of a contrast, the first side counts."""
    text = pl.col("phrase").str.split(CONTRAST).list.first()
    phrases = LISTED.read(listed).select(caption_id="phrase", caption=text, language=pl.lit("en")).unique()
    CAPTIONS.write(pl.concat([CAPTIONS.frame(), phrases.sort("caption_id")], how="diagonal"), out)
