"""Captions as they are found get the labels of their plain form."""

import pytest

from annotators import builtin, labelling, planned
from viscon.domain.plain_text import plain_text


@pytest.mark.parametrize(
    ("language", "found", "plain"),
    [
        ("en", "a boy who doesn &apos;t run", "a boy who doesn't run"),
        ("en", "the lamp isn ' t lit", "the lamp isn't lit"),
        ("en", "a girl&#39;s salt &amp; pepper", "a girl's salt & pepper"),
        ("en", "startseq a cat endseq", "a cat"),
        ("en", "<start> a cat <end> <pad>", "a cat"),
        ("en", "R&D; a dog 's ' sit ' sign", "R&D; a dog 's ' sit ' sign"),
        ("fr", "il n ' est pas dans l' eau", "il n'est pas dans l'eau"),
        ("zh", "著名的女孩舉著雨傘", "著名的女孩举着雨伞"),
        ("ja", "図書館の階段", "図書館の階段"),
    ],
)
def test_the_plain_form(language, found, plain):
    assert plain_text(found, language) == plain


def test_evidence_keeps_the_captions_own_characters():
    assert builtin("neg", "zh")("街上沒有人。").evidence == ["沒有"]
    assert builtin("num", "zh")("桌上放著兩塊蛋糕。") == (True, ["兩"], [2])
    assert not builtin("num", "en")("a girl&#39;s bicycle").value


@pytest.mark.parametrize("definition", [{"words": {"zh": ["*紅色*"]}}, {"regex": {"zh": "紅色"}}])
def test_a_definition_in_traditional_characters_still_matches(definition):
    plan = planned(properties=[{"name": "red", **definition}])
    assert labelling(plan.labeller("red", "zh"))("紅色的車").value


def test_only_the_literal_rule_misses_a_contraction():
    assert [builtin("neg", "en", literal)("He didn't jump.").value for literal in (False, True)] == [True, False]
