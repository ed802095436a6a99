"""tran in German: as in the paper, a verb with a separated particle is not transitive."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties import transitivity
from viscon.annotate.trees.queries import dependents


def annotator(context: Context) -> Annotator:
    return transitivity.annotator(context, _counts)


def _counts(tokens: Sequence[Token], word: Token) -> bool:
    return not any(map(_is_particle, dependents(tokens, tokens[word.head - 1])))


def _is_particle(word: Token) -> bool:
    return word.xpos == "PTKVZ" if word.xpos else word.deprel == "compound:prt"
