"""A study's findings in plain words, as summary.md and the top of the page both show them."""

from typing import Literal, TypedDict

Verdict = Literal["yes", "in part", "undecided", "not shown", "not tested"]


class Sentence(TypedDict):
    text: str
    evidence: str  # the analysis that it rests on


class Answer(TypedDict):
    """Whether the picture predicts one property."""

    property: str
    name: str
    verdict: Verdict
    headline: str
    accuracy: list[float] | None  # with the ends of its interval
    details: list[Sentence]


class Caution(Sentence):
    topic: str


class Findings(TypedDict):
    overall: str
    method: str
    answers: list[Answer]
    warnings: list[Caution]
