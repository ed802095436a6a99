"""tran_plain: does the caption's root verb have a true object?"""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties import transitivity


def annotator(context: Context) -> Annotator:
    return transitivity.annotator(context, _counts)


def _counts(tokens: Sequence[Token], word: Token) -> bool:
    return "Reflex=Yes" not in word.feats and word.xpos != "PRF"
