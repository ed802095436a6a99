"""The step that turns phrases into vectors."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from viscon.domain import recipes
from viscon.io.cache import KEY, cache_folder, kept_or_computed
from viscon.io.features import vector_rows
from viscon.io.files import file_digest
from viscon.vision.phrases import PHRASE_VECTORS, unit
from viscon.vision.vocabulary import CONTRAST


def embed_phrases(
    weights: list[Path],
    reference: list[str],
    cache: str,
    out: Path,
    phrases: Sequence[str] = (),
    listed: Path | None = None,
) -> None:
    """Write the vectors of `phrases`, and of the column `phrase` of the table `listed`."""
    checkpoint = weights[0].resolve()

    def embed(texts: list[str]) -> pl.DataFrame:
        from viscon.vision.clip_text import embed_texts  # a job that finds every vector kept needs no torch

        return vector_rows(texts, embed_texts(checkpoint, texts))

    wanted = list(dict.fromkeys([*phrases, *(pl.read_parquet(listed, glob=False)["phrase"] if listed else [])]))
    folder = cache_folder(cache, "phrases", [file_digest(checkpoint), recipes.PHRASES])
    sides = [phrase.split(CONTRAST, 1) for phrase in wanted]
    found = kept_or_computed(folder, [*reference, *chain.from_iterable(sides)], embed, "embed")
    vectors = dict(zip(found[KEY], unit(found["vector"].to_numpy()), strict=True))
    anything = np.mean([vectors[phrase] for phrase in reference], axis=0)
    relative = [vectors[first] - (vectors[second[0]] if second else anything) for first, *second in sides]
    matrix = np.array(relative, dtype=np.float32).reshape(len(wanted), len(anything))
    PHRASE_VECTORS.write(vector_rows(wanted, matrix).rename({KEY: "phrase"}), out)
