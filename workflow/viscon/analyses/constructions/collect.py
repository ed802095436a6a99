"""The frequent patterns of one language's parses. Pictures have no say in which are chosen or folded together."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl

from viscon.analyses.constructions.patterns import Pattern, patterns_of, settings_in
from viscon.analyses.constructions.tables import MATCHES, PATTERNS
from viscon.annotate.interface import Token
from viscon.annotate.tokens import read_trees
from viscon.classify.sampling import fold_of, usable
from viscon.domain.folds import units, with_groups
from viscon.domain.hashing import stable_hash
from viscon.io.schemas import CAPTIONS, GROUPS, PICTURE

Hits = npt.NDArray[np.bool_]  # a row for each caption, and a column for each pattern

MIN_PICTURES = 20  # with the pattern, and without
SAME = 0.9  # the correlation over captions from which two patterns are one
_ROWS_AT_ONCE = 10_000


def write_patterns(
    captions: Path,
    tokens: list[Path],
    indexes: list[Path],
    dropped: list[Path],
    groups: Path,
    matches: Path,
    patterns: Path,
    language: str,
    min_share: float,
    max_images: int,
    seed: int,
    repairs: bool = True,
) -> None:
    spoken = usable(CAPTIONS.scan(captions).filter(pl.col("language") == language).collect(), indexes, dropped)
    rows = sampled(spoken, GROUPS.read(groups), max_images, seed)
    row_of = {caption_id: row for row, caption_id in enumerate(rows["caption_id"])}
    trees = ((row_of[caption_id], tree) for caption_id, tree in read_trees(tokens, only=row_of, repairs=repairs))
    found, hits = frequent_patterns(trees, units(rows), min_share)
    families = fold_together(found, hits)
    logging.info("%d frequent patterns in %d captions, folded into %d", len(found), len(rows), len(families))
    described = [
        (found[first].name, found[first].definition(language), [found[column].name for column in family])
        for first, family in families.items()
    ]
    PATTERNS.write(PATTERNS.frame(described), patterns)
    numbers = [np.flatnonzero(row).tolist() for row in hits[:, list(families)]]
    MATCHES.write(rows.with_columns(patterns=pl.Series(numbers, dtype=MATCHES.columns["patterns"])), matches)


def sampled(captions: pl.DataFrame, groups: pl.DataFrame, max_images: int, seed: int) -> pl.DataFrame:
    """The captions of at most `max_images` pictures, with their groups and folds."""
    pictures = with_groups(captions.select(PICTURE).unique(), groups)
    lots = pl.Series(stable_hash(units(pictures), f"constructions {seed}"))
    pictures = pictures.sort(lots, *PICTURE).head(max_images)
    return captions.join(pictures.with_columns(fold_of(pictures, seed, groups)), on=PICTURE).sort(
        *PICTURE, "caption_id"
    )


def frequent_patterns(
    trees: Iterable[tuple[int, Sequence[Token]]], unit: pl.Series, min_share: float
) -> tuple[list[Pattern], Hits]:
    """The patterns that `min_share` of the captions have and as many lack. A tree comes with its row in `unit`."""
    number: dict[Pattern, int] = {}
    rows_with: dict[int, array[int]] = defaultdict(lambda: array("i"))

    @cache
    def numbers(setting: tuple[Any, ...]) -> list[int]:
        return [number.setdefault(pattern, len(number)) for pattern in patterns_of(*setting)]

    for row, tree in trees:
        for present in set[int]().union(*map(numbers, settings_in(tree))):
            rows_with[present].append(row)

    least, unit_of = min_share * len(unit), unit.rank("dense").to_numpy()
    found, columns = [], []
    for pattern in sorted(number):
        rows = rows_with[number[pattern]]
        if least <= len(rows) <= len(unit) - least and pattern.is_grammatical():
            has = np.zeros(len(unit), dtype=bool)
            has[np.asarray(rows)] = True
            if min(np.count_nonzero(np.bincount(unit_of[side])) for side in (has, ~has)) >= MIN_PICTURES:
                found.append(pattern)
                columns.append(has)
    return found, np.array(columns, dtype=bool).reshape(len(found), len(unit)).T


def fold_together(patterns: Sequence[Pattern], hits: Hits) -> dict[int, list[int]]:
    """Columns that fire on nearly the same captions, under the simplest of them."""
    if not patterns:
        return {}
    blocks = (hits[start : start + _ROWS_AT_ONCE].astype(np.float32) for start in range(0, len(hits), _ROWS_AT_ONCE))
    together = sum((block.T @ block for block in blocks), np.zeros((len(patterns),) * 2)) / len(hits)
    share = together.diagonal()
    spread = np.sqrt(share * (1 - share))
    correlation = (together - np.outer(share, share)) / np.outer(spread, spread)
    families: dict[int, list[int]] = {}
    for column in sorted(range(len(patterns)), key=lambda at: (patterns[at].complexity, -share[at], patterns[at])):
        firsts = list(families)
        nearest = firsts[correlation[column, firsts].argmax()] if firsts else column
        families.setdefault(nearest if correlation[column, nearest] >= SAME else column, []).append(column)
    return families
