"""A cell: one classifier, for one encoder, language and property."""

from typing import NamedTuple

MULTILINGUAL = "mul"  # the language of a cell that pools the captions of all


class Cell(NamedTuple):
    encoder: str
    language: str
    property: str

    def key(self) -> str:
        """Its name among a step's inputs."""
        return " ".join(self)

    @classmethod
    def of(cls, key: str) -> "Cell":
        return cls(*key.split())
