"""The heat map of accuracy across languages."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from viscon.io.outputs import About
from viscon.report.figures import CHANCE, GREY, NO_ACCURACY, in_order, panels, render
from viscon.report.names import language_name

_COLUMNS = 5


def draw(table: pl.DataFrame) -> Figure | None:
    if table["accuracy"].count() == 0:
        return None
    table = table.with_columns(is_clear=pl.col("ci_low") > CHANCE)
    present = table.filter(pl.col("n_images") > 0)["test_language"].to_list()  # a table may lack a planned language
    table = table.filter(pl.col("train_language").is_in(present), pl.col("test_language").is_in(present))
    languages, encoders, names = (in_order(table, column) for column in ("train_language", "encoder", "property"))
    columns = min(len(names) if len(names) > 1 else len(encoders), max(1, 3 * _COLUMNS // max(4, len(languages))))
    figure, grid = panels(len(encoders) * len(names), max(2.3, 0.22 * len(languages) + 1), columns=columns)
    scale = Normalize(CHANCE, max([60, *table.filter("is_clear")["accuracy"]]))
    for axes, (encoder, name) in zip(grid, ((e, n) for e in encoders for n in names), strict=True):
        rows = table.filter(encoder=encoder, property=name)
        spoken = [language for language in languages if language in rows["train_language"]]
        accuracies = np.full((max(1, len(spoken)),) * 2, np.nan)
        for row in rows.iter_rows(named=True):
            y, x = spoken.index(row["train_language"]), spoken.index(row["test_language"])
            if row["accuracy"] is None:
                axes.text(x, y, "–", ha="center", va="center", color=GREY)
                continue
            colour, weight = GREY, "normal"
            if row["is_clear"]:  # noise gets no colour, or the smallest sample would draw the eye
                accuracies[y, x] = row["accuracy"]
                colour, weight = "white" if float(scale(row["accuracy"])) > 0.6 else "black", "bold"
            size = 7.5 if len(spoken) < 12 else 6
            axes.text(x, y, f"{row['accuracy']:.0f}", ha="center", va="center", size=size, color=colour, weight=weight)
        image = axes.imshow(accuracies, cmap="Blues", norm=scale, interpolation="none")
        ticks = list(map(language_name, spoken))
        axes.set_xticks(range(len(spoken)), ticks, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(spoken)), ticks)
        axes.tick_params(length=0)
        axes.set_facecolor("#F4F4F4")
        axes.spines[:].set_visible(False)
        axes.set_title(f"{name}\n{encoder}", size=8)
    figure.supxlabel("Tested on the labels of")
    figure.supylabel("Trained on the labels of")
    figure.colorbar(image, ax=grid, label="Accuracy (%)", shrink=0.8, aspect=25, pad=0.01)
    return figure


def plot(table: Path, pdf: Path, png: Path, about: About) -> None:
    note = (
        "Accuracy on unseen pictures; chance is 50. Only values whose 95% interval lies above chance are bold and "
        "coloured. A dash: too few pictures."
    )
    render(draw, table, pdf, png, note, NO_ACCURACY, about)
