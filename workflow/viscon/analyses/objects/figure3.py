"""Figure 3: the object classes with the highest and the lowest P."""

import textwrap
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from viscon.io.outputs import About
from viscon.report.figures import GREY, dots_with_intervals, panels, render, series
from viscon.report.names import language_name

EXTREMES = 5


def draw(table: pl.DataFrame) -> Figure:
    groups = table.partition_by("property", "collection", "language", as_dict=True)
    lines = min(2 * EXTREMES, max(map(len, groups.values())))
    figure, grid = panels(len(groups), 0.8 + 0.15 * lines, columns=2 if len(groups) == 4 else 3)
    for axes, ((name, collection, language), rows) in zip(grid, groups.items(), strict=True):
        has_gap = len(rows) > 2 * EXTREMES
        parts = [rows.head(EXTREMES), rows.tail(EXTREMES)] if has_gap else [rows]
        heights: list[float] = []
        for index, part in enumerate(parts):
            at = [index * (EXTREMES + 0.8) + place for place in range(len(part))]
            dots_with_intervals(axes, part, "mean_p", at, **series(index))
            heights += at
        if has_gap:
            axes.axhline(EXTREMES - 0.1, color=GREY, linewidth=0.5, linestyle=":")
        shown = pl.concat(parts).select("class_name", "n_images").rows()
        axes.set_yticks(heights, [f"{_short(label)} ({n:,.0f})" for label, n in shown])
        axes.set_ylim(heights[-1] + 0.7, -0.7)
        widest = table.filter(property=name, collection=collection)["ci_high"].to_numpy().max()
        axes.set_xlim(0, widest * 1.03)
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        axes.set_xlabel(f"Mean P({name})")
        axes.set_title(f"{language_name(language)}, {collection}")
    return figure


def _short(label: str) -> str:
    return label if len(label) <= 24 else textwrap.wrap(label, 23)[0] + "…"


def plot(table: Path, pdf: Path, png: Path, min_instances: int, min_images: int, about: About) -> None:
    note = (
        f"The {EXTREMES} highest and lowest classes, over pictures with {min_instances} or more instances of the class "
        f"(in brackets; at least {min_images} pictures). Lines are 95% intervals."
    )
    empty = f"No class has {min_instances} or more boxes in {min_images} captioned pictures (config: figure3)."
    render(draw, table, pdf, png, note, empty, about)
