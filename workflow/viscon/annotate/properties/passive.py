"""pass: does any clause of the caption have a passive verb?"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.annotate.trees.queries import dependents, is_verb

_FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD", "VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"})
# What follows the noun 被 (quilt), but never the passive marker.
_AFTER_A_NOUN = r"(?:[的和与里]|[上下中](?:[的有]|\W|$)|[，。、；！？,.;!?]|\s*$)"

# Given a verb and its auxiliaries, in the caption's order.
ChainTest = Callable[[Token, Sequence[Token]], bool]


def annotator(context: Context) -> Annotator:
    if context.language == "zh":
        return _chinese(context)
    if context.language == "ja":
        return _japanese
    if context.language == "en":
        return _finite_chains(_is_english_passive)
    if context.language == "de":
        return _finite_chains(_german_passive_test(frozenset(map(str.lower, context.lexicons["perfect_with_sein"]))))
    return _universal


def _finite_chains(is_passive: ChainTest) -> Annotator:
    """TMV's definition (Ramm et al. 2017): only chains with a finite verb count, and a caption needs one."""

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        if not any(map(_is_finite, tokens)):
            return Label(None)
        evidence: list[str] = []
        for verb in tokens:
            if verb.xpos in ("VBN", "VVPP"):
                auxiliaries = dependents(tokens, verb, "aux", "cop")
                if any(map(_is_finite, auxiliaries)) and is_passive(verb, auxiliaries):
                    evidence.extend(word.text for word in sorted([*auxiliaries, verb]))
        return Label(bool(evidence), evidence)

    return annotate


def _is_finite(token: Token) -> bool:
    return token.xpos in _FINITE_TAGS or (not token.xpos and "VerbForm=Fin" in token.feats)


def _is_english_passive(participle: Token, auxiliaries: Sequence[Token]) -> bool:
    return auxiliaries[-1].lemma.lower() == "be"


def _german_passive_test(perfect_with_sein: frozenset[str]) -> ChainTest:
    """The list holds participles, since lemmatizers often fail on them. Its entries match with any prefix."""
    endings = tuple(perfect_with_sein)

    def is_passive(participle: Token, auxiliaries: Sequence[Token]) -> bool:
        lemmas = {word.lemma.lower() for word in auxiliaries}
        return "werden" in lemmas or ("sein" in lemmas and not participle.text.lower().endswith(endings))

    return is_passive


def _chinese(context: Context) -> Annotator:
    if context.literal:
        pattern = re.compile("被子|(被)")
    else:
        nouns = sorted(context.lexicons["not_passive"], key=len, reverse=True)
        pattern = re.compile("|".join([*map(re.escape, nouns), f"被{_AFTER_A_NOUN}", "(被)"]))

    def annotate(caption: Caption) -> Label:
        markers = [marker for marker in pattern.findall(caption.text) if marker]
        # A true marker proves a verb, whatever the tagger says.
        has_verb = any(token.upos == "VERB" for token in caption.tokens) or (markers and not context.literal)
        return Label(bool(markers), markers) if has_verb else Label(None)

    return annotate


def _japanese(caption: Caption) -> Label:
    tokens = caption.tokens
    evidence = [
        verb.text + ending.text
        for verb, ending in pairwise(tokens)
        if ending.lemma in ("れる", "られる") and verb.upos in ("VERB", "AUX")
    ]
    return Label(bool(evidence), evidence) if evidence or any(is_verb(tokens, t) for t in tokens) else Label(None)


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
