"""Labels the captions of one language for one property."""

import importlib
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from viscon.annotate.interface import Annotator, Caption, Token
from viscon.annotate.loading import load_annotator
from viscon.io.schemas import CAPTIONS, LABELS
from viscon.runtime.errors import UserError
from viscon.runtime.progress import Progress

_BATCH = 50_000


def label_captions(
    captions: Path,
    out: Path,
    language: str,
    module: str,
    lexicons: Mapping[str, str],
    literal: bool,
    options: Mapping[str, Any],
    parse: bool,
    tokens: Sequence[Path] = (),
) -> None:
    annotate = load_annotator(module, language, lexicons, literal, options)
    rows = CAPTIONS.scan(captions).filter(pl.col("language") == language).select("caption_id", "caption").collect()
    distinct = rows.unique("caption", keep="first", maintain_order=True)
    logging.info("%d captions, %d distinct", rows.height, distinct.height)
    trees = _trees(distinct, tokens) if parse else ((key, text, []) for key, text in distinct.iter_rows())
    labels = pl.concat(_batches(trees, annotate, Progress(distinct.height, "captions")))
    if labels.height != distinct.height:
        raise UserError(f"The parses of {captions} do not match its captions. Delete them and run again.")
    by_text = distinct.join(labels, on="caption_id").drop("caption_id")
    LABELS.write(rows.join(by_text, on="caption", maintain_order="left"), out)


def _trees(distinct: pl.DataFrame, tokens: Sequence[Path]) -> Iterator[tuple[str, str, list[Token]]]:
    # Loaded by name, so that an edit of the tree code does not rerun the properties that need no parse.
    read_trees = importlib.import_module("viscon.annotate.tokens").read_trees
    texts = dict(distinct.iter_rows())
    return ((key, texts[key], tree) for key, tree in read_trees(tokens) if key in texts)


def _batches(
    trees: Iterable[tuple[str, str, list[Token]]], annotate: Annotator, progress: Progress
) -> Iterator[pl.DataFrame]:
    batch: list[tuple[Any, ...]] = []
    for caption_id, text, tree in trees:
        label = annotate(Caption(text, tree))
        batch.append((caption_id, label.value, list(label.evidence), [float(value) for value in label.values]))
        progress.advance()
        if len(batch) == _BATCH:
            yield LABELS.frame(batch)
            batch = []
    yield LABELS.frame(batch)
