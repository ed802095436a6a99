"""Questions that several properties ask of a Universal Dependencies tree."""

from collections.abc import Callable, Collection, Sequence

from viscon.annotate.interface import Token

WordTest = Callable[[Sequence[Token], Token], bool]  # given the tree and one of its words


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


def is_participle(token: Token) -> bool:
    """Past or passive, that is."""
    is_active = any(mark in token.feats for mark in ("Tense=Pres", "Voice=Act"))
    return "VerbForm=Part" in token.feats and token.upos != "AUX" and ("Voice=Pass" in token.feats or not is_active)


def passive_auxiliaries(tokens: Sequence[Token], verb: Token, lemmas: Collection[str]) -> list[Token]:
    """Those that the tree marks; and of a participle, a copula and those with one of the lemmas."""
    return [
        word
        for word in dependents(tokens, verb, "aux", "cop")
        if word.deprel == "aux:pass" or (is_participle(verb) and (word.deprel == "cop" or word.lemma in lemmas))
    ]


def is_verb(tokens: Sequence[Token], token: Token) -> bool:
    return token.upos == "VERB"
