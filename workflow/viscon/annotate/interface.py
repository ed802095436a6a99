"""What a property's module is given and gives back.

A property is a module with a function `annotator(context)`, which returns a function from a Caption to a Label.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Token(NamedTuple):
    """A word of a parse, with Universal Dependencies labels."""

    id: int  # from 1, counted through the whole caption
    text: str
    lemma: str
    upos: str
    xpos: str
    feats: str  # as in CoNLL-U, such as "Tense=Past|VerbForm=Part"
    head: int  # 0 for a root
    deprel: str


class Caption(NamedTuple):
    text: str
    tokens: Sequence[Token] = ()  # empty unless the property asks for the parse


class Label(NamedTuple):
    value: bool | float | str | None  # as the property's scale asks; None: the caption is ineligible
    evidence: Sequence[str] = ()  # the matched words, as the caption spells them
    values: Sequence[float] = ()


@dataclass(frozen=True)
class Context:
    language: str
    lexicons: Mapping[str, Sequence[str]] = field(default_factory=dict)  # those it declares that the language has
    literal: bool = False  # follow the paper's rule to the letter, with its known false hits
    options: Mapping[str, Any] = field(default_factory=dict)


Annotator = Callable[[Caption], Label]
