"""Repairs the root and its object in spaCy's Japanese parses.

The language is head-final and marks its objects, so both follow from the dictionary's tags, which the tokenizer gives
and which are surer than the model's.
"""

from collections.abc import Sequence

from viscon.annotate.trees.tree import Tree, Word
from viscon.annotate.trees.word_lists import listed

SCHEME = "ud"

_PARTS_OF_SPEECH = {
    "動詞": "VERB",
    "名詞": "NOUN",
    "代名詞": "PRON",
    "接尾辞-名詞的": "NOUN",
    "形容詞": "ADJ",
    "形状詞": "ADJ",
}
_TE_AUXILIARIES = (
    "いる",
    "居る",
    "ある",
    "有る",
    "おる",
    "くる",
    "来る",
    "いく",
    "行く",
    "しまう",
    "おく",
    "みる",
    "もらう",
)
_SETTINGS = ("背景", "背", "バック", "手", "片手", "前", "中心")  # 山を背景に leaves out its own verb


def repair(tree: Tree) -> None:
    end = next((word.index for word in tree.words if word.text == "。" and word.index), len(tree.words))
    sentence = tree.words[:end]
    root = next((word for word in reversed(sentence) if _is_content_word(tree, word)), None)
    if root is None:
        return
    if _is_verb(tree, root):
        root.upos = "VERB"
    elif root.upos not in ("NOUN", "PROPN", "PRON"):
        root.upos = _part_of_speech(root) or root.upos
    tree.set_root(root, "advcl" if tree.root.upos == "VERB" else "dep")
    if root.upos == "VERB":
        mark = _object_mark(tree, sentence[: root.index])
        tree.set_object(root, None)
        if mark is not None and mark.index > 0:
            noun = mark.head if mark.head and mark.head.index < mark.index else tree.at(mark.index - 1)
            mark.attach(noun, "case")
            noun.attach(root, "obj")


def _part_of_speech(word: Word) -> str | None:
    return next((upos for tag, upos in _PARTS_OF_SPEECH.items() if word.xpos.startswith(tag)), None)


def _is_content_word(tree: Tree, word: Word) -> bool:
    if not word.xpos.startswith("動詞"):
        return (
            _part_of_speech(word) is not None and "助動詞語幹" not in word.xpos and word.lemma not in ("ない", "無い")
        )
    before, earlier = tree.at(word.index - 1), tree.at(word.index - 2)
    if word.lemma == "する":  # 設置する and 打とうとする, but not 本を手にする
        return not (_is_verbal_noun(before) or (before.text == "と" and "意志推量形" in earlier.feats))
    is_copula = before.text == "で" and before.xpos.startswith("助動詞")  # である
    follows_te = before.xpos == "助詞-接続助詞" and before.text in ("て", "で")
    return not (word.lemma in _TE_AUXILIARIES and (follows_te or is_copula))


def _is_verbal_noun(word: Word) -> bool:
    return word.xpos.startswith("名詞") and "サ変" in word.xpos


def _is_verb(tree: Tree, word: Word) -> bool:
    return word.xpos.startswith("動詞") or (_is_verbal_noun(word) and tree.at(word.index + 1).lemma == "する")


def _is_setting(tree: Tree, word: Word) -> bool:
    around = tree.at(word.index - 1).text + tree.at(word.index + 1).text
    return word.text in _SETTINGS and around == "をに" and tree.at(word.index + 2).lemma != "する"


def _object_mark(tree: Tree, words: Sequence[Word]) -> Word | None:
    """The を that is left for the root when each earlier verb has taken the nearest one."""
    marks: list[Word] = []
    for word in words:
        after = tree.at(word.index + 1)
        if word.text == "を":
            marks.append(word)
        elif _is_verb(tree, word) and _is_content_word(tree, word):
            ending = tree.at(word.index + 2) if _is_verbal_noun(word) else after
            begins_compound = after.xpos.startswith("動詞") and word.xpos.startswith("動詞")  # 打ち返す
            is_intransitive = word.lemma in listed("ja", "intransitive_verbs")
            is_adnominal_passive = ending.lemma in ("れる", "られる") and tree.at(ending.index + 1).text == "た"
            if not (begins_compound or is_intransitive or is_adnominal_passive):
                del marks[-1:]
        elif _is_setting(tree, word):
            del marks[-1:]
    return marks[-1] if marks else None
