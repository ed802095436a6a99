"""How much of the SVM's accuracy a few phrases reach."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import polars as pl

from viscon.analyses.concepts.tables import DECISIONS, SIZES
from viscon.classify.fitted import with_decisions
from viscon.classify.intervals import accuracy, difference
from viscon.classify.parts import ACCURACY, DIFFERENCE, frame_of, statistic
from viscon.classify.subsamples import cap_note
from viscon.domain.cell import Cell
from viscon.domain.folds import too_small, with_groups
from viscon.io.outputs import About
from viscon.io.schemas import GROUPS, PREDICTIONS
from viscon.report.tables import TableFiles, write_table
from viscon.report.wording import Row

_CHANCE = 50
TABLE = statistic(
    "concept_accuracy",
    "language property encoder",
    f"{ACCURACY} encoder_accuracy share_kept {DIFFERENCE}",
    {"n_phrases": pl.Int64},
)


def write_accuracy(
    decisions: Mapping[str, Path],
    predictions: Mapping[str, Path],
    groups: Path,
    languages: Mapping[str, list[str]],
    encoder: str,
    out: TableFiles,
    about: About,
) -> None:
    """`predictions` has those cells of `encoder` that the study fits."""
    grouped = GROUPS.read(groups)

    def rows() -> Iterator[Row]:
        for name, path in decisions.items():
            decided = with_groups(DECISIONS.read(path), grouped)
            for language, size in product(languages[name], SIZES):
                phrased = decided.filter(language=language, n_phrases=size)
                svm = predictions.get(Cell(encoder, language, name).key())
                names = {"language": language, "property": name, "n_phrases": size, "encoder": encoder if svm else None}
                yield names | compared(phrased, PREDICTIONS.read(svm) if svm else None)

    table = frame_of(TABLE, rows())
    write_table(
        table.select("language", "property", "n_phrases", pl.exclude("language", "property", "n_phrases")), out, about
    )


def compared(phrased: pl.DataFrame, svm: pl.DataFrame | None) -> Row:
    """The accuracy from phrases, beside the SVM's on the same pictures."""
    if reason := too_small(phrased):
        return {"n_images": len(phrased), "note": reason}
    own = accuracy(phrased)
    row: Row = {"n_images": len(phrased), **own.columns("accuracy")}
    if svm is None:
        return row
    paired = with_decisions(phrased, svm)
    theirs = accuracy(paired)
    row |= {"encoder_accuracy": theirs.value, **difference(phrased, paired).columns("difference", "difference_")}
    if theirs.low <= _CHANCE:
        return row | {"note": "no lead to keep: the SVM's interval includes chance"}
    share = (own.value - _CHANCE) / (theirs.value - _CHANCE)
    return row | {"share_kept": min(max(share, 0), 1), "note": cap_note(len(phrased), len(svm))}
