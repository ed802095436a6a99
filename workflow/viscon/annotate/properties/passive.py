"""pass: does any clause of the caption have a passive verb?"""

from collections.abc import Callable, Collection, Sequence

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.annotate.trees.queries import dependents

# Given a verb and its auxiliaries, in the caption's order.
ChainTest = Callable[[Token, Sequence[Token]], bool]


def annotator(context: Context) -> Annotator:
    return _universal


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
            if verb.xpos == participle_tag:
                auxiliaries = dependents(tokens, verb, "aux", "cop")
                if any(map(is_finite, auxiliaries)) and is_passive(verb, auxiliaries):
                    evidence.extend(word.text for word in sorted([*auxiliaries, verb]))
        return Label(bool(evidence), evidence)

    return annotate


def _universal(caption: Caption) -> Label:
    """A passive auxiliary or subject, or a finite verb in the passive voice. Bare participles do not count."""
    tokens = caption.tokens
    verbs = [token for token in tokens if token.upos in ("VERB", "AUX")]
    # Languages that do not inflect their verbs have no VerbForm.
    if not any("VerbForm=Fin" in verb.feats or "VerbForm" not in verb.feats for verb in verbs):
        return Label(None)
    evidence: list[str] = []
    for verb in verbs:
        auxiliaries = dependents(tokens, verb, "aux:pass")
        is_inflected = "Voice=Pass" in verb.feats and "VerbForm=Part" not in verb.feats
        if auxiliaries or is_inflected or dependents(tokens, verb, "nsubj:pass", "csubj:pass"):
            evidence.extend(word.text for word in sorted([*auxiliaries, verb]))
    return Label(bool(evidence), evidence)
