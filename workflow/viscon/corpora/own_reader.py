"""Runs a reader that the user wrote: a Python file whose `read(path)` yields the rows of a table as dicts."""

import runpy
from collections.abc import Iterator
from pathlib import Path

from viscon.core.errors import UserError
from viscon.corpora.formats import MAIN
from viscon.corpora.grids import Grid, record_rows
from viscon.corpora.members import Members
from viscon.corpora.records import Caption, Options
from viscon.corpora.table import grid_captions


def read_with_own_reader(members: Members, options: Options) -> Iterator[Caption]:
    read = runpy.run_path(str(options.reader)).get("read")
    if not callable(read):
        raise UserError(f"{options.reader} must define read(path), which yields a dict for each caption.")
    for member in members[MAIN]:
        label = f"{member.label} as read by {options.reader}"
        records = list(enumerate(read(Path(member.path)), 1))
        yield from grid_captions(Grid(f"{label}, record", record_rows(records, label, options)), options)
