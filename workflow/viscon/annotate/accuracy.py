"""How often the built-in rules were right on blind sheets, which a language model labelled (accuracy.csv)."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

UNMEASURED = "not measured"
BY_LANGUAGE = (
    "Passive (pass) and transitivity (tran) follow the paper, whose definitions differ by language. "
    "To compare languages, use pass_any and tran_plain."
)


class Accuracy(NamedTuple):
    """Of the captions that the rule labelled yes, and of those that it labelled no."""

    right_yes: int
    n_yes: int
    right_no: int
    n_no: int

    @property
    def percent(self) -> float:
        """The lower of the two shares."""
        return 100 * min(self.right_yes / self.n_yes, self.right_no / self.n_no)

    @property
    def text(self) -> str:
        return f"{self.right_yes}/{self.n_yes} yes, {self.right_no}/{self.n_no} no"


@cache
def measured() -> dict[tuple[str, str], Accuracy]:
    """By property and language."""
    rows = csv.DictReader(Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines())
    return {(row["property"], row["language"]): Accuracy(*(int(row[key]) for key in Accuracy._fields)) for row in rows}
