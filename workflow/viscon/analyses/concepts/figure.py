"""The confirmed phrases of each property."""

import textwrap
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from viscon.domain.cell import MULTILINGUAL
from viscon.io.outputs import About
from viscon.report.figures import GREY, dots_with_intervals, in_order, name_rows, panels, render, series, shared_legend
from viscon.report.names import language_name

SHOWN = 8
_LINE = 27  # characters


def draw(table: pl.DataFrame) -> Figure | None:
    table = table.filter(pl.col("confirmed").any().over("property", "phrase"), pl.col("language") != MULTILINGUAL)
    table = table.filter(pl.col("rank").rank("dense").over("property") <= SHOWN).drop_nulls("effect")
    if table.is_empty():
        return None
    languages, by_property = in_order(table, "language"), table.partition_by("property")
    longest = max(rows["phrase"].n_unique() for rows in by_property)
    figure, grid = panels(len(by_property), 0.6 + longest * max(0.26, 0.07 * len(languages)), columns=2)
    offsets = (np.arange(len(languages)) - (len(languages) - 1) / 2) * 0.7 / len(languages)
    for axes, rows in zip(grid, by_property, strict=True):
        means = rows.group_by("phrase", "is_hit").agg(pl.col("effect").mean()).sort("effect", "phrase", descending=True)
        phrases = means["phrase"].to_list()
        for index, language in enumerate(languages):
            for confirmed, look in ((True, {"label": language_name(language)}), (False, {"markerfacecolor": "white"})):
                own = rows.filter(language=language, confirmed=confirmed)
                at = [phrases.index(phrase) + offsets[index] for phrase in own["phrase"]]
                dots_with_intervals(axes, own, "effect", at, markersize=3, **series(index), **look)
        labels = [phrase + " †" * bool(is_hit) for phrase, is_hit in means.select("phrase", "is_hit").rows()]
        name_rows(axes, [textwrap.fill(label, _LINE) for label in labels])
        axes.axvline(0, color=GREY, linewidth=0.7, linestyle="--")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set(xlabel="Change in P", title=rows["property"][0])
    shared_legend(figure, map(language_name, languages), columns=5)
    return figure


def plot(table: Path, pdf: Path, png: Path, about: About) -> None:
    note = (
        "The change in P where a picture fits the phrase one standard deviation better, by CLIP, with 95% intervals, "
        "on pictures that had no part in choosing it. Filled markers: confirmed after correcting for all tests. † The "
        "phrase itself has the property. These are associations, not causes."
    )
    render(draw, table, pdf, png, note, "No phrase is confirmed for any property.", about)
