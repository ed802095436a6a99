"""Writes report.html: one file, with its figures, pictures and fonts inside, and no script."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import jinja2
import polars as pl

from viscon.io.outputs import About, source_line
from viscon.report.fonts import cjk_font, lacking_characters
from viscon.report.galleries import Group, data_uri, gallery
from viscon.report.names import language_name
from viscon.report.tables import Grid, read_table, with_names


class Planned(TypedDict):
    """A part of the page, as plan/report.py describes it."""

    section: str
    name: str
    title: str
    guide: str  # how to read it
    layout: str | None
    files: list[str]  # where the user finds it
    left_out: str | None  # why the study has no data for it


@dataclass
class Filled:
    planned: Planned
    figure: str | None = None
    grids: list[Grid] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)


def write_report(
    sources: Mapping[str, Mapping[str, Path]],
    indexes: list[Path],
    out: Path,
    parts: list[Planned],
    facts: dict[str, Any],
    about: About,
) -> None:
    """`sources` has the files of each part that is not left out."""
    filled = [_fill(part, sources.get(part["name"], {}), indexes) for part in parts]
    sections: dict[str, list[Filled]] = {}
    for part in filled:
        sections.setdefault(part.planned["section"], []).append(part)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"language_name": language_name, "numeric_columns": _numeric_columns}
    table1 = read_table(sources["table1"]["table"])
    languages = table1.drop_nulls("corpus").filter(pl.col("n_captions") > 0)["language"].unique().sort().to_list()
    page = environment.get_template("page.html.j2").render(
        about=about,
        facts=facts,
        languages=languages,
        sections=sections,
        fonts=_fonts(filled),
        source_line=source_line(about),
    )
    out.write_text(page, encoding="utf-8")


def _fill(planned: Planned, files: Mapping[str, Path], indexes: Sequence[Path]) -> Filled:
    part = Filled(planned)
    if "figure" in files:
        part.figure = data_uri(files["figure"].read_bytes(), "image/png")
    if "cases" in files:
        part.groups = gallery(files["cases"], indexes)
    if "table" in files and not (table := read_table(files["table"])).is_empty():
        module, _, name = str(planned["layout"]).partition(":")
        part.grids = getattr(importlib.import_module(module), name)(with_names(table))
    return part


def _numeric_columns(rows: list[list[str]]) -> list[bool]:
    return [any(cell.lstrip("+-<≤ ")[:1].isdigit() for cell in column) for column in zip(*rows, strict=True)]


def _fonts(parts: list[Filled]) -> dict[str, str]:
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
