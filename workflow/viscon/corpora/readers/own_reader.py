"""Runs a reader that the user wrote: a Python file whose `read(path)` yields the rows of a table as dicts."""

import runpy
from collections.abc import Iterator
from pathlib import Path

from viscon.corpora.discovery import Files
from viscon.corpora.formats import MAIN
from viscon.corpora.readers.table import table_captions, table_request
from viscon.corpora.records import Options, RawCaption
from viscon.io.table_reader import record_table
from viscon.runtime.errors import UserError


def read(files: Files, options: Options) -> Iterator[RawCaption]:
    own = runpy.run_path(str(options.reader)).get("read")
    if not callable(own):
        raise UserError(f"{options.reader} must define read(path), which yields a dict for each caption.")
    for file in files[MAIN]:
        label = f"{file.label} as read by {options.reader}"
        records = list(enumerate(own(Path(file.path)), 1))
        yield from table_captions(record_table(records, label, "record", table_request(options)), options)
