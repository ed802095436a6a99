"""tran in Chinese, where parsers take the place in 坐在草地上 and the direction in 跑向大海 for objects."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties import transitivity


def annotator(context: Context) -> Annotator:
    return transitivity.annotator(context, is_no_place)


def is_no_place(tokens: Sequence[Token], word: Token) -> bool:
    verb = tokens[word.head - 1]
    following = tokens[verb.id].lemma if verb.id < len(tokens) else ""
    return not (verb.lemma.endswith("在") or following == "在" or following.startswith("向"))
