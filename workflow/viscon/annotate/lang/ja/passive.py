"""pass in Japanese: れる or られる on a verb."""

from itertools import pairwise

from viscon.annotate.interface import Annotator, Caption, Context, Label
from viscon.annotate.lang.ja.verbal_root import is_verb


def annotator(context: Context) -> Annotator:
    return _annotate


def _annotate(caption: Caption) -> Label:
    tokens = caption.tokens
    evidence = [
        verb.text + ending.text
        for verb, ending in pairwise(tokens)
        if ending.lemma in ("れる", "られる") and verb.upos in ("VERB", "AUX")
    ]
    return Label(bool(evidence), evidence) if evidence or any(is_verb(tokens, t) for t in tokens) else Label(None)
