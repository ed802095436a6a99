"""verb in Japanese."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties import verbal_root
from viscon.annotate.trees.queries import dependents


def annotator(context: Context) -> Annotator:
    return verbal_root.annotator(context, is_verb)


def is_verb(tokens: Sequence[Token], token: Token) -> bool:
    """A verb, or a verbal noun with する, which some parsers tag as a noun."""
    if token.upos == "VERB":
        return True
    return token.upos == "NOUN" and any(aux.lemma in ("する", "為る") for aux in dependents(tokens, token, "aux"))
