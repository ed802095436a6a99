"""tran in Japanese: an object needs を."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.lang.ja.verbal_root import is_verb
from viscon.annotate.properties import transitivity
from viscon.annotate.trees.queries import dependents


def annotator(context: Context) -> Annotator:
    return transitivity.annotator(context, has_marker, is_verb)


def has_marker(tokens: Sequence[Token], word: Token) -> bool:
    return any(mark.text == "を" for mark in dependents(tokens, word))
