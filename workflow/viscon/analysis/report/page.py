"""Writes report.html: one file, with its figures, pictures and fonts inside, and no script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import jinja2
import polars as pl

from viscon.analysis.corpus_tables import TABLE1_NOTE, TABLE6_NOTE, agreement_grid, table1_grid
from viscon.analysis.display import Grid
from viscon.analysis.figures.fonts import cjk_font, lacking_characters
from viscon.analysis.reading import read_csv
from viscon.analysis.report import grids, statistic_grids
from viscon.analysis.report.galleries import Group, data_uri, gallery
from viscon.core.names import language_name
from viscon.core.outputs import About, source_line

TEMPLATE = "report.html.j2"
_GRIDS: dict[str, Callable[[pl.DataFrame], Grid]] = {
    "table1": table1_grid,
    "table2": grids.mean_shares,
    "table3": grids.sample_sizes,
    "table4": grids.accuracies,
    "table5": grids.accuracies,
    "table6": agreement_grid,
    "reliability": grids.reliabilities,
    "agreement": grids.agreements,
    "dropped": grids.dropped,
    "picture_groups": statistic_grids.picture_groups,
    "significance": statistic_grids.significance,
    "encoder_differences": statistic_grids.encoder_differences,
    "resampling": statistic_grids.resampling,
    "baselines": statistic_grids.baselines,
    "mlp": statistic_grids.networks,
}
_FOOTNOTES = {
    "table1": TABLE1_NOTE,
    "table4": "The mean and standard deviation of five folds. That spread is not an interval.",
    "table6": TABLE6_NOTE,
    **dict.fromkeys(["reliability", "agreement", "encoder_differences"], "In brackets, 95% intervals."),
    "baselines": "Lead: the encoder alone less the baseline. Gain: both together less the baseline. 95% intervals.",
    "resampling": "The mean accuracy (%), and in brackets the lowest and the highest.",
    "mlp": "Accuracy (%), and in brackets the difference from the SVM's.",
}


class Planned(TypedDict):
    """A part of the page, as plan/report.py lays it out."""

    section: str
    name: str
    title: str
    guide: str  # the file in workflow/report that says how to read it
    files: list[str]  # where the user finds it
    left_out: str | None  # why the study has no data for it


@dataclass
class Part:
    planned: Planned
    guide: str = ""
    footnote: str = ""
    figure: str | None = None
    tables: list[tuple[str, Grid]] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)


def write_report(
    sources: list[Path],
    indexes: list[Path],
    out: Path,
    parts: list[Planned],
    facts: dict[str, Any],
    texts: str,
    about: About,
) -> None:
    """`sources` has a file for each part that is not left out, and `texts` is the folder of the template and guides."""
    files = iter(sources)
    filled = [Part(part) if part["left_out"] else _fill(part, next(files), indexes, Path(texts)) for part in parts]
    sections: dict[str, list[Part]] = {}
    for part in filled:
        sections.setdefault(part.planned["section"], []).append(part)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(texts),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"language_name": language_name, "numeric_columns": _numeric_columns}
    table1 = read_csv(next(path for path in sources if path.name == "table1.csv"))
    languages = table1.drop_nulls("corpus").filter(pl.col("n_captions") > 0)["language"].unique().sort().to_list()
    page = environment.get_template(TEMPLATE).render(
        about=about,
        facts=facts,
        languages=languages,
        sections=sections,
        fonts=_fonts(filled),
        source_line=source_line(about),
    )
    out.write_text(page, encoding="utf-8")


def _fill(planned: Planned, source: Path, indexes: Sequence[Path], texts: Path) -> Part:
    name = planned["name"]
    guide = " ".join((texts / f"{planned['guide']}.rst").read_text(encoding="utf-8").split())
    part = Part(planned, guide, _FOOTNOTES.get(name, ""))
    if source.suffix == ".png":
        part.figure = data_uri(source.read_bytes(), "image/png")
    elif source.suffix == ".parquet":
        part.groups = gallery(source, indexes)
    elif not (table := read_csv(source)).is_empty():
        part.tables = list(grids.comparisons(table)) if name == "comparison" else [("", _GRIDS[source.stem](table))]
    return part


def _numeric_columns(rows: list[list[str]]) -> list[bool]:
    return [any(cell.lstrip("+-<≤ ")[:1].isdigit() for cell in column) for column in zip(*rows, strict=True)]


def _fonts(parts: list[Part]) -> dict[str, str]:
    """For each language, the glyphs of its captions that a reader's computer may lack."""
    texts: dict[str, list[str]] = {}
    for card in (card for part in parts for group in part.groups for card in group.cards):
        for caption in card.captions:
            texts.setdefault(caption.language, []).extend(text for text, _ in caption.pieces)
    lacking = {language: lacking_characters("".join(pieces)) for language, pieces in sorted(texts.items())}
    return {
        language: data_uri(cjk_font(characters, language, f"captions-{language}"), "font/ttf")
        for language, characters in lacking.items()
        if characters
    }
