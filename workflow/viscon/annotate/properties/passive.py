"""pass: does any clause of the caption have a passive verb?"""

from collections.abc import Callable, Collection, Sequence

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.annotate.trees.queries import dependents, is_participle, passive_auxiliaries
from viscon.annotate.word_list import WordList

# Given a verb and its auxiliaries, in the caption's order.
ChainTest = Callable[[Token, Sequence[Token]], bool]


def annotator(context: Context) -> Annotator:
    """The general rule: a finite chain with a passive auxiliary, or a finite verb in the passive voice."""
    not_passive = WordList(context.lexicons.get("not_passive", ()), context.language)
    lemmas = context.lexicons.get("passive_auxiliaries", ())

    def passive_words(tokens: Sequence[Token], verb: Token) -> list[Token]:
        chain = dependents(tokens, verb, "aux", "cop")
        auxiliaries = passive_auxiliaries(tokens, verb, lemmas)
        if chain:
            is_passive = any(map(_may_be_finite, chain)) and (auxiliaries or "Voice=Pass" in verb.feats)
        else:
            has_mark = "Voice=Pass" in verb.feats or dependents(tokens, verb, "nsubj:pass", "csubj:pass")
            is_passive = has_mark and verb.upos == "VERB" and "VerbForm=Part" not in verb.feats
        return sorted([*auxiliaries, verb]) if is_passive and not not_passive.find(verb.text) else []

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        if not any(token.upos in ("VERB", "AUX") and _may_be_finite(token) for token in tokens):
            return Label(None)
        evidence = [word.text for verb in tokens for word in passive_words(tokens, verb)]
        return Label(bool(evidence), evidence)

    return annotate


def _may_be_finite(verb: Token) -> bool:
    """Languages that do not inflect their verbs have no VerbForm."""
    return "VerbForm=Fin" in verb.feats or "VerbForm" not in verb.feats


def finite_chains(finite_tags: Collection[str], participle_tag: str, is_passive: ChainTest) -> Annotator:
    """TMV's definition (Ramm et al. 2017): only chains with a finite verb count, and a caption needs one."""

    def is_finite(token: Token) -> bool:
        return token.xpos in finite_tags or (not token.xpos and "VerbForm=Fin" in token.feats)

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        if not any(map(is_finite, tokens)):
            return Label(None)
        evidence: list[str] = []
        for verb in tokens:
            if verb.xpos == participle_tag or (not verb.xpos and is_participle(verb)):
                auxiliaries = dependents(tokens, verb, "aux", "cop")
                if any(map(is_finite, auxiliaries)) and is_passive(verb, auxiliaries):
                    evidence.extend(word.text for word in sorted([*auxiliaries, verb]))
        return Label(bool(evidence), evidence)

    return annotate
