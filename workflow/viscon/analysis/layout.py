"""Lays tidy rows out as the paper does, in Markdown and LaTeX."""

from collections.abc import Sequence
from pathlib import Path

from viscon.core.markup import latex_table, markdown_table
from viscon.core.outputs import About, source_line

# The row's heading, the column's heading, the value as text, and why there is none.
Entry = tuple[str, str, str | None, str | None]


def write_layouts(title: str, entries: Sequence[Entry], about: About, md: Path, tex: Path) -> None:
    """An entry without a value shows the start of its note, up to the colon."""
    columns = list(dict.fromkeys(column for _, column, _, _ in entries))
    grid: dict[str, dict[str, str]] = {}
    for row, column, value, note in entries:
        grid.setdefault(row, {})[column] = value or (note or "").partition(":")[0]
    rows = [[heading, *(cells.get(column, "") for column in columns)] for heading, cells in grid.items()]
    for path, render in ((md, markdown_table), (tex, latex_table)):
        path.write_text(render(title, ["", *columns], rows, [source_line(about)]), encoding="utf-8")
