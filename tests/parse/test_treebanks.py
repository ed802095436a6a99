"""Our rules on gold trees, against the marks of the treebanks' own annotators. Run with -s for the counts."""

from collections import Counter

import pytest

from annotators import builtin
from viscon.annotate.conllu import read_conllu
from viscon.annotate.trees.queries import dependents, only_root

TREEBANKS = {"en": "en_ewt", "de": "de_gsd", "zh": "zh_gsdsimp"}
# The treebanks also mark get-passives, passives without a finite verb and the Chinese 为, which our definition omits.
AUXILIARIES = {"en": ("be",), "de": ("werden", "sein"), "zh": ("被",)}


def is_shared(tokens, auxiliary, language):
    chain = [token for token in tokens if token.head == auxiliary.head and token.deprel.startswith("aux")]
    is_finite = language == "zh" or any("VerbForm=Fin" in token.feats for token in chain)
    return auxiliary.lemma in AUXILIARIES[language] and is_finite


@pytest.mark.parametrize(("language", "precision"), [("en", 0.95), ("de", 0.8), ("zh", 0.9)])
def test_passive_rules_agree_with_the_marks(real_data, language, precision):
    counts = Counter()
    for text, tokens in read_conllu(real_data / "gold" / "ud" / f"{TREEBANKS[language]}-ud-dev.conllu.gz"):
        marks = [token for token in tokens if token.deprel == "aux:pass"]
        if marks and not any(is_shared(tokens, mark, language) for mark in marks):
            counts["other definition"] += 1
        else:
            counts[bool(marks), bool(builtin("pass", language)(text, tokens).value)] += 1
    print(language, "(marked, found):", dict(counts))
    assert counts[True, True] >= 0.95 * (counts[True, True] + counts[True, False]) > 0
    assert counts[True, True] >= precision * (counts[True, True] + counts[False, True])


def test_japanese_negation_finds_the_marked_endings(real_data):
    counts = Counter()
    for text, tokens in read_conllu(real_data / "gold" / "ud" / "ja_gsd-ud-dev.conllu.gz"):
        is_marked = any("Polarity=Neg" in token.feats and token.upos == "AUX" for token in tokens)
        counts[is_marked, builtin("neg", "ja")(text, tokens).value] += 1
    print("ja (marked, found):", dict(counts))
    assert counts[True, True] >= 0.9 * (counts[True, True] + counts[True, False]) > 0
    assert counts[False, False] >= 0.9 * (counts[False, False] + counts[False, True])


def test_how_often_the_chinese_treebanks_root_changes_tran(real_data):
    """Its root is the last of verbs in series, and that of spaCy's repaired trees the first."""
    counts = Counter()
    for text, tokens in read_conllu(real_data / "gold" / "ud" / "zh_gsdsimp-ud-dev.conllu.gz"):
        label = builtin("tran", "zh")(text, tokens).value
        if label is None:
            continue
        root = only_root(tokens)
        earlier = [word for word in dependents(tokens, root, "advcl") if word.upos == "VERB" and word.id < root.id]
        counts["eligible"] += 1
        counts["other label"] += bool(earlier) and bool(dependents(tokens, earlier[0], "obj")) != label
    assert counts == {"eligible": 372, "other label": 68}  # as docs/languages.md says
