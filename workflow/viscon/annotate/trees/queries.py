"""Questions that several properties ask of a Universal Dependencies tree."""

from collections.abc import Sequence

from viscon.annotate.interface import Token


def only_root(tokens: Sequence[Token]) -> Token | None:
    roots = [token for token in tokens if token.head == 0]
    return roots[0] if len(roots) == 1 else None


def dependents(tokens: Sequence[Token], head: Token, *relations: str) -> list[Token]:
    """The words attached to `head` by one of the relations or its subtypes; by any, if none is given."""
    return [
        token
        for token in tokens
        if token.head == head.id
        and (not relations or token.deprel in relations or token.deprel.partition(":")[0] in relations)
    ]


def is_verb(tokens: Sequence[Token], token: Token) -> bool:
    """A verb, or a Japanese verbal noun with する, which some parsers tag as a noun."""
    if token.upos == "VERB":
        return True
    return token.upos == "NOUN" and any(aux.lemma in ("する", "為る") for aux in dependents(tokens, token, "aux"))
