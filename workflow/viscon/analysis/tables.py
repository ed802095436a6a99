"""Tables 2 to 5, as tidy CSV and in the paper's layout."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from viscon.analysis.layout import write_layouts
from viscon.core.folds import fold_accuracies, too_small
from viscon.core.names import language_name
from viscon.core.outputs import About, write_csv
from viscon.core.schemas import CAPTIONS, MULTILINGUAL, PREDICTIONS, SHARES

UNSUPPORTED = "unsupported"
Row = dict[str, Any]
Supported = Mapping[str, Sequence[str]]  # property -> the study's languages that it supports

_COLUMN_TYPES = {"mean_p": pl.Float64, "accuracy": pl.Float64, "std": pl.Float64, "n_images": pl.Int64}


def table2(
    captions: Path, shares: list[Path], csv: Path, md: Path, tex: Path, supported: dict[str, list[str]], about: About
) -> None:
    files = dict(zip(supported, shares, strict=True))

    def mean_p(language: str, name: str) -> Row:
        p = SHARES.scan(files[name]).filter(pl.col("language") == language).select("p").collect()["p"].to_numpy()
        if len(p) == 0:
            return {"n_images": 0, "note": "no caption is eligible"}
        return {"mean_p": p.mean(), "n_images": len(p)}

    rows = _rows(_languages(captions), supported, mean_p)
    _write_tidy(rows, ["language", "property", "mean_p", "n_images"], csv, about)
    write_layouts(
        "Table 2. Mean share of an image's captions that express the property (number of images).",
        [(language_name(row["language"]), row["property"], _mean_text(row), row.get("note")) for row in rows],
        about,
        md,
        tex,
    )


def table3(
    captions: Path, sizes: list[Path], csv: Path, md: Path, tex: Path, supported: dict[str, list[str]], about: About
) -> None:
    counts = {name: dict(pl.read_parquet(path).rows()) for name, path in zip(supported, sizes, strict=True)}
    languages = [*_languages(captions), MULTILINGUAL]
    rows = _rows(languages, supported, lambda language, name: {"n_images": counts[name].get(language, 0)})
    _write_tidy(rows, ["language", "property", "n_images"], csv, about)
    write_layouts(
        "Table 3. Images after balancing.",
        [(row["property"], language_name(row["language"]), _count_text(row), row.get("note")) for row in rows],
        about,
        md,
        tex,
    )


def accuracy_table(
    captions: Path,
    predictions: list[Path],
    csv: Path,
    md: Path,
    tex: Path,
    multilingual: bool,
    cells: list[list[str]],
    encoders: list[str],
    supported: dict[str, list[str]],
    has_pictures: bool,
    about: About,
) -> None:
    """Table 4 (multilingual) or 5. `cells` gives the encoder, language and property of each file of predictions."""
    files = dict(zip(map(tuple, cells), predictions, strict=True))
    languages = [MULTILINGUAL] if multilingual else _languages(captions)

    def encoder_rows(encoder: str) -> list[Row]:
        def score(language: str, name: str) -> Row:
            if not has_pictures:
                return {"n_images": 0, "note": "no pictures: add them to the config under images"}
            return _score(PREDICTIONS.read(files[encoder, language, name]))

        return [row | {"encoder": encoder} for row in _rows(languages, supported, score)]

    def heading(row: Row) -> str:
        return str(row["encoder"]) if multilingual else f"{language_name(row['language'])}, {row['encoder']}"

    rows = [row for encoder in encoders for row in encoder_rows(encoder)]
    _write_tidy(rows, ["language", "encoder", "property", "accuracy", "std", "n_images"], csv, about)
    title = "Table 4. Multilingual" if multilingual else "Table 5. Monolingual"
    write_layouts(
        f"{title} accuracy (%): mean ± standard deviation of five folds. Chance is 50.",
        [(heading(row), row["property"], _accuracy_text(row), row.get("note")) for row in rows],
        about,
        md,
        tex,
    )


def _languages(captions: Path) -> list[str]:
    """The languages that have captions, in order of appearance."""
    return (
        CAPTIONS.scan(captions).select(pl.col("language").unique(maintain_order=True)).collect()["language"].to_list()
    )


def _rows(languages: Sequence[str], supported: Supported, measure: Callable[[str, str], Row]) -> list[Row]:
    def values(language: str, name: str) -> Row:
        is_supported = bool(supported[name]) if language == MULTILINGUAL else language in supported[name]
        return measure(language, name) if is_supported else {"note": UNSUPPORTED}

    return [{"language": code, "property": name, **values(code, name)} for code in languages for name in supported]


def _score(predictions: pl.DataFrame) -> Row:
    if reason := too_small(predictions):
        return {"n_images": len(predictions), "note": reason}
    accuracies = fold_accuracies(predictions)
    return {"accuracy": accuracies.mean(), "std": accuracies.std(), "n_images": len(predictions)}


def _write_tidy(rows: list[Row], columns: list[str], path: Path, about: About) -> None:
    schema = {name: _COLUMN_TYPES.get(name, pl.String) for name in [*columns, "note"]}
    write_csv(pl.DataFrame(rows, schema=schema), path, about)


def _mean_text(row: Row) -> str | None:
    return f"{row['mean_p']:#.2g} ({row['n_images']:,})" if "mean_p" in row else None


def _count_text(row: Row) -> str | None:
    return f"{row['n_images']:,}" if "n_images" in row else None


def _accuracy_text(row: Row) -> str | None:
    return f"{row['accuracy']:.1f} ± {row['std']:.1f}" if "accuracy" in row else None
