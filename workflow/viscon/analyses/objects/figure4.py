"""Figure 4: P against the number of objects."""

from pathlib import Path

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from viscon.io.outputs import About
from viscon.report.figures import GREY, in_order, panels, render, series, shared_legend
from viscon.report.names import language_name

SUBITIZING = 4  # the most objects that people count at a glance
_THRESHOLD = "The most that are counted at a glance"
_COUNTED = {"all": "Boxes of all classes", "largest_class": "Boxes of the most numerous class"}


def draw(table: pl.DataFrame) -> Figure:
    names = in_order(table, "property")
    groups = sorted(table.partition_by("collection", "language", as_dict=True).items(), key=lambda item: item[0])
    figure, grid = panels(2 * len(groups), 1.9 if len(groups) > 1 else 2.4, columns=2)
    for row, ((collection, language), rows) in enumerate(groups):
        for axes, (counted, heading) in zip(grid[2 * row :], _COUNTED.items(), strict=False):
            top = rows["ci_high"].to_numpy().max()
            for index, name in enumerate(names):
                _draw_curve(axes, rows.filter(property=name, counted=counted), name, index, top)
            axes.axvline(SUBITIZING, color=GREY, linewidth=0.7, linestyle="--", label=_THRESHOLD, zorder=1)
            axes.set_ylim(0, top * (1.08 + 0.07 * len(names)))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 4, 10]))
            axes.grid(axis="y")
            axes.set(xlabel=heading, ylabel="Mean P", title=f"{language_name(language)}, {collection}")
    shared_legend(figure, [*names, _THRESHOLD], columns=6)
    return figure


def _draw_curve(axes: Axes, curve: pl.DataFrame, name: str, index: int, top: float) -> None:
    if curve.is_empty():
        return
    style = series(index)
    # No line is drawn across a k that has too few images.
    for _, run in curve.group_by((pl.col("k").diff() != 1).fill_null(True).cum_sum(), maintain_order=True):
        k, low, high = (run[column].to_numpy() for column in ("k", "ci_low", "ci_high"))
        axes.fill_between(k, low, high, color=style["color"], alpha=0.2, linewidth=0 if len(k) > 1 else 4)
        axes.plot(k, run["mean_p"].to_numpy(), label=name, markersize=2.8, **style)
    peak, first, last = curve.select("peak", "peak_low", "peak_high").row(0)
    if peak is not None:
        height = top * (1.07 + 0.07 * index)
        reach = [[peak - first], [last - peak]]
        axes.errorbar(peak, height, xerr=reach, capsize=2, linewidth=0.9, markerfacecolor="white", **style)


def plot(table: Path, pdf: Path, png: Path, min_images: int, about: About) -> None:
    note = (
        f"Each point rests on {min_images} or more pictures; bands are 95% intervals. "
        "The open marker above a curve is its peak, with a 95% interval for that position."
    )
    empty = f"No number of boxes occurs in {min_images} captioned pictures (config: figure4)."
    render(draw, table, pdf, png, note, empty, about)
