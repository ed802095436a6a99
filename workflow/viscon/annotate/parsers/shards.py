"""What both parsers share: the stored table, and the way from a shard's captions to its rows."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from viscon.core.hashing import stable_hash
from viscon.core.progress import Progress
from viscon.core.schemas import CAPTIONS
from viscon.core.store import Table

WORD_COLUMNS = {
    name: pl.List(pl.Int32 if name == "head" else pl.String)
    for name in ("text", "lemma", "upos", "xpos", "feats", "head", "deprel")
}

# One row per caption and one list item per word, with the parser's own labels. `scheme` says whose those are.
TOKENS = Table(
    "tokens",
    1,
    {"caption_id": pl.String, "language": pl.String, "parser": pl.String, "scheme": pl.String, **WORD_COLUMNS},
)

Word = tuple[str, str, str, str, str, int, str]  # as in WORD_COLUMNS; a head counts from 1, and is 0 for a root


class Model(NamedTuple):
    scheme: str  # ud, clearnlp, tiger or ctb
    parse: Callable[[Sequence[str]], Iterable[Sequence[Word]]]


def write_shard(
    captions: Path,
    out: Path,
    load: Callable[[], Model],
    *,
    parser: str,
    language: str,
    shard: int,
    shards: int,
    batch_size: int,
) -> None:
    """Parse the captions of one language whose text falls in the shard, each distinct text once."""
    rows = (
        CAPTIONS.scan(captions)
        .filter(pl.col("language") == language)
        .select("caption_id", _one_line(pl.col("caption")))
        .collect()
    )
    distinct = rows["caption"].unique()
    in_shard = distinct.filter(stable_hash(distinct) % shards == shard)
    # Captions of like length waste the least padding.
    texts = sorted(filter(None, in_shard), key=lambda text: (len(text), text))
    rows = rows.filter(pl.col("caption").is_in(in_shard.implode()))
    logging.info("%d captions, %d distinct texts to parse", rows.height, len(texts))

    scheme, batches = "ud", [_frame([""], [[]])]
    if texts:
        scheme, parse = load()
        progress = Progress(len(texts), "captions")
        for start in range(0, len(texts), batch_size):
            batch = texts[start : start + batch_size]
            batches.append(_frame(batch, parse(batch)))
            progress.advance(len(batch))
    parsed = rows.join(pl.concat(batches), on="caption").sort("caption", "caption_id")
    TOKENS.write(parsed.with_columns(language=pl.lit(language), parser=pl.lit(parser), scheme=pl.lit(scheme)), out)


def _one_line(text: pl.Expr) -> pl.Expr:
    """Without line breaks, at which Stanza ends a sentence, and runs of spaces, which spaCy takes for words."""
    return text.fill_null("").str.replace_all(r"[\s\p{Cc}\x{200B}\x{FEFF}]+", " ").str.strip_chars()


def _frame(texts: Sequence[str], parses: Iterable[Sequence[Word]]) -> pl.DataFrame:
    # One flat frame, since polars builds list columns from Python lists very slowly.
    flat = {"caption": pl.String, **{name: dtype.inner for name, dtype in WORD_COLUMNS.items()}}
    words = [(text, *word) for text, parse in zip(texts, parses, strict=True) for word in parse]
    grouped = pl.DataFrame(words, schema=flat, orient="row").group_by("caption").agg(pl.all())
    every = pl.DataFrame({"caption": texts}).join(grouped, on="caption", how="left")
    return every.with_columns(pl.col(name).fill_null(pl.lit([], dtype)) for name, dtype in WORD_COLUMNS.items())
