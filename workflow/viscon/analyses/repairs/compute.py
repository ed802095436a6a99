"""Counts the labels that differ between repaired trees and the parser's own."""

from collections.abc import Mapping
from pathlib import Path

from viscon.analyses.literal_rules.compute import differences
from viscon.io.outputs import About
from viscon.report.tables import TableFiles, write_table


def count_changes(out: TableFiles, about: About, labels: Mapping[str, Mapping[str, Path]] | None = None) -> None:
    """`labels` has, for each "CORPUS LANGUAGE PROPERTY", the `repaired` and the `bare` ones."""
    write_table(differences(labels or {}, "repaired", "bare"), out, about)
