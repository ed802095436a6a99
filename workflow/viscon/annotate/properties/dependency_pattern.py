"""A property that the config defines by a pattern over the parse. docs/properties.md has the syntax."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.domain.cleaning import clean
from viscon.runtime.errors import UserError, unknown_name

Pattern = Mapping[str, Any]

_RELATIVES = ("head", "child", "no_child")
_FIELDS = ("text", "lemma", "upos", "xpos", "deprel", "feats")
# The closed sets of Universal Dependencies: a value outside them could never match.
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_DEPREL = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp"
)
_VALID = {"upos": _UPOS.lower().split(), "deprel": _DEPREL.split()}
# Labels of other schemes, and subtypes without their relation, each with what to write instead.
_INSTEAD = {
    "deprel": {
        "relcl": "acl:relcl", "rcmod": "acl:relcl", "rc": "acl:relcl", "partmod": "acl", "dobj": "obj", "oa": "obj",
        "dative": "iobj", "sb": "nsubj", "subj": "nsubj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass",
        "auxpass": "aux:pass", "pass": "aux:pass", "agent": "obl:agent", "poss": "nmod:poss", "prt": "compound:prt",
        "svp": "compound:prt", "predet": "det:predet", "preconj": "cc:preconj", "prep": "case", "pobj": "obl",
        "neg": "advmod", "nn": "compound", "num": "nummod", "intj": "discourse", "mwe": "fixed",
    },
    "upos": {"conj": "CCONJ", "prep": "ADP", "art": "DET", "prt": "PART", "n": "NOUN", "v": "VERB"},
}  # fmt: skip
_PENN_TAG = re.compile(r"(NN|VB|JJ|RB|PRP|WP)[A-Z$]{0,2}|CC|CD|DT|EX|IN|MD|POS|RP|TO|WDT|WRB")


def annotator(context: Context) -> Annotator:
    pattern = context.options["pattern"]

    def annotate(caption: Caption) -> Label:
        found = [word.text for word in caption.tokens if _matches(pattern, word, caption.tokens)]
        return Label(bool(found), found)

    return annotate


def check(pattern: Any) -> None:
    """Refuse a pattern with an unknown key or label."""
    if not isinstance(pattern, Mapping):
        raise UserError(f"{pattern!r} is not a pattern. Write keys and values, as in {{upos: ADJ}}.")
    for key, given in pattern.items():
        if key not in _FIELDS + _RELATIVES:
            raise unknown_name("key", key, _FIELDS + _RELATIVES)
        for value in _listed(given):
            if key in _RELATIVES:
                check(value)
            elif not isinstance(value, str):
                raise UserError(f"{key}: YAML read a value as {value!r}. Put it in quotes.")
            elif key in _VALID and value.lower().partition(":")[0] not in _VALID[key]:
                raise _wrong_label(key, value)


def _wrong_label(key: str, value: str) -> UserError:
    if right := _INSTEAD[key].get(value.lower()):
        return UserError(f"Unknown {key} '{value}'. Did you mean '{right}'? Labels are Universal Dependencies'.")
    if key == "upos" and _PENN_TAG.fullmatch(value.upper()):
        return UserError(f"Unknown upos '{value}'. It is a tag of the parser's own: write `xpos: {value}`.")
    return unknown_name(key, value, _VALID[key])


def _matches(pattern: Pattern, word: Token, tree: Sequence[Token]) -> bool:
    return all(_holds(key, _listed(given), word, tree) for key, given in pattern.items())


def _holds(key: str, values: Sequence[Any], word: Token, tree: Sequence[Token]) -> bool:
    if key == "head":
        return word.head > 0 and any(_matches(value, tree[word.head - 1], tree) for value in values)
    if key in _RELATIVES:
        children = [child for child in tree if child.head == word.id]
        present = [any(_matches(value, child, tree) for child in children) for value in values]
        return all(present) if key == "child" else not any(present)
    actual = getattr(word, key).lower()
    if key == "feats":
        return any(set(value.lower().split("|")) <= set(actual.split("|")) for value in values)
    spellings = {actual, actual.partition(":")[0]} if key == "deprel" else {actual}
    return any(clean(value, key).lower() in spellings for value in values)


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list) else [given]
