"""tran_plain in Chinese, where the thing that lies somewhere follows its verb as an object does: 桌上放着书."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.lang.zh.repairs.words import PLACES, stem
from viscon.annotate.lang.zh.transitivity import is_no_place
from viscon.annotate.properties import transitivity
from viscon.annotate.trees.word_lists import listed

_COVERBS = ("在", "正在", "往", "向", "给", "把", "将", "从")


def annotator(context: Context) -> Annotator:
    return transitivity.annotator(context, _counts)


def _counts(tokens: Sequence[Token], word: Token) -> bool:
    verb = tokens[word.head - 1]
    is_path = stem(verb.text) in listed("zh", "intransitive_verbs")  # 跑过草地
    return is_no_place(tokens, word) and not is_path and not _is_locative_inversion(tokens, verb)


def _is_locative_inversion(tokens: Sequence[Token], verb: Token) -> bool:
    """A place is the subject, with nobody before it who acts there."""
    before = [token for token in tokens[: verb.id - 1] if token.upos not in ("ADV", "PUNCT") and token.text != "地"]
    if any(token.text in _COVERBS for token in before[1:]):
        return False
    follows_place = bool(before) and (before[-1].text in PLACES or before[-1].text[-1] in PLACES)
    following = tokens[verb.id].text if verb.id < len(tokens) else ""
    is_state = verb.text[-1] in "着满有" or following in ("着", "满", "有", "了")
    is_placement = stem(verb.text) in listed("zh", "placement_verbs")
    return (follows_place and (is_state or is_placement)) or (is_placement and is_state)
