"""What the Snakefile needs around its rules."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from viscon.runtime.errors import UserError
from viscon.runtime.step import ERROR_MARK


@contextmanager
def planning() -> Iterator[None]:
    """End the run on a user's mistake, with its message and no traceback."""
    try:
        yield
    except UserError as error:
        print(f"{ERROR_MARK}{error}", file=sys.stderr)
        sys.exit(1)
