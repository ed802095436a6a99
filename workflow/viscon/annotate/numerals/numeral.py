from collections.abc import Callable
from typing import NamedTuple


class Numeral(NamedTuple):
    start: int
    end: int
    value: float


Finder = Callable[[str], list[Numeral]]
