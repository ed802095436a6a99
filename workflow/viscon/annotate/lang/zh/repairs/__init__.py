"""Repairs the main clause of spaCy's Chinese parses: its root and its object.

The parser often takes the verb of a relative clause for the root (吃着冰淇淋的人).
Of verbs in series the first is the root, as in the treebank that the model was trained on.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from viscon.annotate.lang.zh.repairs.relatives import NOUNS, QUANTITIES, end_of_relative_clause, has_subject, is_place
from viscon.annotate.lang.zh.repairs.words import COMPLEMENT, may_be_verb, resegment, retag, stem
from viscon.annotate.trees.tree import Tree, Word
from viscon.annotate.trees.word_lists import listed

SCHEME = "ctb"

_CLAUSE_ENDS = frozenset("，,。.；;！!？?")
_BEFORE_A_VERB = frozenset({"准备", "想", "想要", "试图", "尝试", "开始", "禁止", "跳", "爬", "滑", "倒", "冲", "扑"})
_BEFORE_A_PREDICATE = frozenset({"在", "正在", "从", "用", "向", "往", "朝", "给", "被", "把", "将", "地"})


def repair(tree: Tree) -> None:
    resegment(tree)
    retag(tree)
    clauses = list(_clauses(tree))
    for clause in clauses:
        if clause is not clauses[-1] and _is_setting(clause):
            continue
        if _names_the_picture(clause):
            _root_in_noun(tree, clause)
            return
        verb = _main_verb(clause)
        if verb is None:
            continue
        rest = [word for word in clause if word.index > verb.index]
        if verb.text == "是":
            _root_in_noun(tree, rest or clause)
            if tree.root is not verb:
                verb.attach(tree.root, "cop")
        else:
            verb.upos = "VERB"
            tree.set_root(verb, "conj" if tree.root.upos == "VERB" and tree.root.index > verb.index else "dep")
            tree.set_object(verb, _object(verb, rest, _takes_verb(verb, clause[: clause.index(verb)])))
        return
    if clauses and not (tree.root.xpos == "VA" and any(tree.root is clause[-1] for clause in clauses)):
        _root_in_noun(tree, clauses[0])


def _clauses(tree: Tree) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in tree.words:
        if word.text not in _CLAUSE_ENDS:
            clause.append(word)
        elif clause and not _awaits_noun(clause):
            yield clause
            clause = []
    if clause:
        yield clause


def _awaits_noun(clause: Sequence[Word]) -> bool:
    """Whether a relative clause goes on past the comma, as in 一位穿着上衣，戴着帽子的男人."""
    starts = [word for before, word in pairwise(clause) if before.xpos in QUANTITIES and word.upos == "VERB"]
    return bool(starts) and not any(word.text == "的" and word.index > starts[-1].index for word in clause)


def _is_setting(clause: Sequence[Word]) -> bool:
    """A phrase of place or time that leads up to the main clause, such as 阳光照耀下."""
    ends_after_verb = clause[-1].text in ("下", "时", "后") and clause[-2:][0].upos == "VERB"
    return ends_after_verb or clause[-1].text.endswith(("照耀下", "照射下", "映衬下"))


def _names_the_picture(clause: Sequence[Word]) -> bool:
    """As in 男子踩着滑板的特写, where all before 的 describes the last noun."""
    if clause[-1].text not in listed("zh", "picture_nouns") or clause[-1].upos == "VERB":
        return False
    if clause[-1].text in ("合照", "合影") and clause[-2:][0].text != "的":  # 和新娘合照
        return False
    if clause[-1].text in ("特写", "近景", "远景", "全景") or not any(word.upos == "VERB" for word in clause):
        return True
    # These can also be a thing in the scene: 墙上挂着家人的照片.
    may_be_object = clause[-1].text in ("照片", "图片", "镜头", "风景", "景色", "图")
    is_whole = clause[-2:][0].text in ("特写", "黑白") or "".join(word.text for word in clause[:2]).startswith("一张")
    return (is_whole or not may_be_object) and any(word.text == "的" for word in clause[-3:])


def _root_in_noun(tree: Tree, words: Sequence[Word]) -> None:
    noun = next((word for word in reversed(words) if word.xpos in NOUNS), None)
    if noun is not None:
        tree.set_root(noun, "acl" if tree.root.upos == "VERB" else "dep")


def _main_verb(clause: Sequence[Word]) -> Word | None:
    """The first verb outside a relative clause; or else what follows a subject and a preposition, or 在 itself."""
    position = 0
    while position < len(clause):
        word = clause[position]
        if word.upos == "VERB" or word.text == "是":
            end = end_of_relative_clause(clause, position)
            if end is None:
                return word
            position = end
        position += 1
    for position, word in enumerate(clause[:-1]):
        rest = clause[position + 1 :]
        if word.text in _BEFORE_A_PREDICATE and has_subject(clause[:position]):
            verb = next((later for later in rest if may_be_verb(later.text)), None)
            if word.text in ("在", "正在"):
                return word if verb is None or is_place(clause[-1]) else verb
            if not any(later.text == "的" for later in rest):
                return verb or clause[-1]
    return None


def _object(verb: Word, rest: Sequence[Word], takes_verb: bool) -> Word | None:
    """The head of the noun phrase that follows the verb and its complements."""
    if stem(verb.text) in listed("zh", "intransitive_verbs") and not verb.text.endswith(("过", "到", "进", "入")):
        return None
    start = 0
    while start < len(rest) and rest[start].text != "在" and COMPLEMENT.fullmatch(rest[start].text):
        start += 1
    phrase = rest[start:]
    if phrase and phrase[0].text in ("从", "用") and any(word.text == "的" for word in phrase) and not takes_verb:
        return phrase[-1]
    if not phrase or phrase[0].xpos in ("P", "CC", "SB", "BA", "MSP", "DER", "DEV") or phrase[0].text == "正在":
        return None
    noun = None
    for position, word in enumerate(phrase):
        if word.upos == "VERB" or word.xpos == "P":
            if noun is not None:
                break
            modifies = any(later.text == "的" for later in phrase[position:]) and (position > 0 or not takes_verb)
            if not modifies:
                return None if takes_verb or (word.xpos == "P" and not position) else word  # 玩冲浪, 放着煎鸡蛋
        elif word.xpos in NOUNS or (word is phrase[-1] and word.upos not in ("ADV", "PART", "AUX", "ADP")):
            noun = word
    return noun


def _takes_verb(verb: Word, before: Sequence[Word]) -> bool:
    """Whether a verb right after this one begins a clause, and is not a noun or part of one."""
    base = stem(verb.text)
    if base in listed("zh", "placement_verbs"):
        return not before or not is_place(before[-1]) or has_subject(before)
    is_objectless = any(word.text in ("被", "把", "将") for word in before)
    return is_objectless or base not in listed("zh", "verbs") or base in _BEFORE_A_VERB
