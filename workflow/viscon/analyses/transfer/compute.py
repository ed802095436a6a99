"""Train on one language's labels, and test on another's. A picture has one fold, so it is never in both."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from viscon.analyses.transfer.table import TABLE
from viscon.classify.fitted import CellFiles, FittedCell, read_cells, with_decisions
from viscon.classify.intervals import accuracy
from viscon.classify.parts import write_part
from viscon.classify.refits import Refitter
from viscon.classify.subsamples import cap_note, subsample
from viscon.domain.folds import too_small
from viscon.report.wording import Row


def refit(cells: CellFiles, refits: dict[str, Any], seed: int, max_images: int, out: Path, threads: int) -> None:
    refitter = Refitter(**refits, threads=threads)
    rows: list[Row] = []
    fitted = read_cells(cells)
    for encoder in dict.fromkeys(cell.names["encoder"] for cell in fitted):
        languages = [cell for cell in fitted if cell.names["encoder"] == encoder]
        rows += transfer_rows(refitter, languages, max_images, seed)
    write_part(TABLE, rows, out)


def transfer_rows(refitter: Refitter, cells: list[FittedCell], max_images: int, seed: int) -> Iterator[Row]:
    """A row for each ordered pair of the cells, which differ in language only."""
    whole = {cell.names["language"]: cell.predictions for cell in cells}
    samples = {language: subsample(sample, max_images, seed) for language, sample in whole.items()}
    fit = {language: sample for language, sample in samples.items() if not too_small(sample)}
    applied = refitter.apply_across(cells[0].embedding, list(fit.values())) if fit else []
    decisions = dict(zip(fit, applied, strict=True))
    for train, test in product(samples, repeat=2):
        row: Row = {key: cells[0].names[key] for key in ("property", "encoder")}
        row |= {"train_language": train, "test_language": test, "n_images": len(samples[test])}
        if train in fit and test in fit:
            tested = with_decisions(samples[test], decisions[train])
            row |= accuracy(tested, trained_on=samples[train]).columns("accuracy")
        notes = {
            language: too_small(samples[language]) or cap_note(len(samples[language]), len(whole[language]))
            for language in (train, test)
        }
        yield row | {"note": "; ".join(f"{language}: {note}" for language, note in notes.items() if note) or None}
