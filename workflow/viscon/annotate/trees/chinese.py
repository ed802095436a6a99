"""Repairs the main clause of spaCy's Chinese parses: its root and its object.

A relative clause comes before its noun and ends in 的. The parser often takes its verb for the root (吃着冰淇淋的人).
Of verbs in series the first is the root, as in the treebank that the model was trained on.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from viscon.annotate.trees.chinese_words import COMPLEMENT, PLACES, may_be_verb, resegment, retag, stem
from viscon.annotate.trees.tree import Tree, Word
from viscon.annotate.trees.word_lists import listed

_CLAUSE_ENDS = frozenset("，,。.；;！!？?")
_NOUNS = frozenset({"NN", "NR", "PN", "NT"})
_BEFORE_A_VERB = frozenset({"准备", "想", "想要", "试图", "尝试", "开始", "禁止", "跳", "爬", "滑", "倒", "冲", "扑"})
_AGENT = re.compile(r"[人孩男女员者狗犬猫们]|[先学]生|朋友|少年|姑娘|儿童")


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
    starts = [word for before, word in pairwise(clause) if before.xpos in ("CD", "M") and word.upos == "VERB"]
    return bool(starts) and not any(word.text == "的" and word.index > starts[-1].index for word in clause)


def _is_setting(clause: Sequence[Word]) -> bool:
    """A phrase of place or time that leads up to the main clause, such as 阳光照耀下."""
    ends_after_verb = clause[-1].text in ("下", "时", "后") and clause[-2:][0].upos == "VERB"
    return ends_after_verb or clause[-1].text.endswith(("照耀下", "照射下", "映衬下"))


def _names_the_picture(clause: Sequence[Word]) -> bool:
    """As in 男子踩着滑板的特写, where all before 的 describes the last noun."""
    if clause[-1].text not in listed("zh", "picture_nouns") or clause[-1].upos == "VERB":
        return False
    if clause[-1].text in ("特写", "近景", "远景", "全景") or not any(word.upos == "VERB" for word in clause):
        return True
    # These can also be a thing in the scene: 墙上挂着家人的照片.
    may_be_object = clause[-1].text in ("照片", "图片", "镜头", "风景", "景色", "图")
    is_whole = clause[-2:][0].text in ("特写", "黑白") or "".join(word.text for word in clause[:2]).startswith("一张")
    return (is_whole or not may_be_object) and any(word.text == "的" for word in clause[-3:])


def _root_in_noun(tree: Tree, words: Sequence[Word]) -> None:
    noun = next((word for word in reversed(words) if word.xpos in _NOUNS), None)
    if noun is not None:
        tree.set_root(noun, "acl" if tree.root.upos == "VERB" else "dep")


def _main_verb(clause: Sequence[Word]) -> Word | None:
    """The first verb outside a relative clause; failing that, what follows a subject and 在, or 在 itself."""
    position = 0
    while position < len(clause):
        word = clause[position]
        if word.upos == "VERB" or word.text == "是":
            end = _end_of_relative_clause(clause, position)
            if end is None:
                return word
            position = end
        position += 1
    for position, word in enumerate(clause[:-1]):
        rest = clause[position + 1 :]
        if word.text in ("在", "正在") and _has_subject(clause[:position]):
            return word if _is_place(clause[-1]) else next((later for later in rest if may_be_verb(later.text)), word)
    return None


def _is_place(word: Word) -> bool:
    return (
        word.xpos == "LC" or word.text in PLACES or (word.xpos in _NOUNS and word.text[-1] in "上下里中内外前旁边间处")
    )


def _has_subject(words: Sequence[Word]) -> bool:
    """Whether the words hold a whole noun phrase that is no place, and no further one has begun since."""
    has_subject = has_noun = in_phrase = False
    for word in words:
        if _is_place(word):
            has_subject = has_subject or (has_noun and word.text[0] in "手嘴头身怀")  # 男人手里拿着
            has_noun = in_phrase = False
        elif word.xpos in ("P", "BA", "SB") or word.text == "正在":
            has_subject, has_noun, in_phrase = has_subject or (has_noun and not in_phrase), False, True
        elif word.xpos in _NOUNS:
            has_noun = not in_phrase and not word.text.endswith("色")
        elif word.xpos in ("CC", "CD", "M") or word.text in ("的", "、"):
            has_noun = False
    return has_subject or has_noun


def _end_of_relative_clause(clause: Sequence[Word], position: int) -> int | None:
    """The position of the 的 that closes the verb's clause; None if the verb is the main one."""
    verb, before = clause[position], clause[:position]
    ends = [i for i in range(position + 1, len(clause) - 1) if clause[i].text == "的"]
    if not ends or verb.text == "是":
        return _end_of_bare_modifier(clause, position)
    end = ends[0]
    between = [word for word in clause[position + 1 : end] if not COMPLEMENT.fullmatch(word.text)]
    if not between:  # 积雪覆盖的草坪
        return end
    after = clause[end:]
    leads_to_verb = any(_is_place(place) and word.upos == "VERB" for place, word in pairwise(after))
    if before and before[-1].xpos == "P" and leads_to_verb:  # 在有积雪的路边跳跃
        return end
    is_counted = bool(before) and before[0].xpos == "CD" and _has_subject(before) and before[-1].text not in "手头嘴身"
    ends_in_agent = (
        not is_counted and _AGENT.search(clause[-1].text) and end == ends[-1] and between[0].xpos not in ("CD", "M")
    )
    if (
        ends_in_agent and verb.text != "有" and not any(_AGENT.search(word.text) for word in before)
    ):  # 游乐场玩游戏的孩子
        return end
    is_attribute = not any(word.xpos in _NOUNS and not word.text.endswith("色") for word in between)
    if before and _is_place(before[-1]) and is_attribute and between[0].upos != "VERB":  # 地上修了一个露天的洗手间
        return None
    if _has_subject(before):
        # 两个穿着红衣的人 without its classifier looks the same, but then another verb follows.
        is_worn = verb.text[0] in "穿戴" or verb.text in ("身穿", "身着", "带有", "头戴")
        is_thing = between[-1].xpos in _NOUNS and not between[-1].text.endswith("色")
        return end if is_worn and is_thing and not any(word.xpos in ("CD", "M") for word in between) else None
    is_presenting = verb.text == "有" or stem(verb.text) in listed("zh", "placement_verbs") or not stem(verb.text)
    at_start = not before or _is_place(next((word for word in reversed(before) if word.upos != "ADV"), before[0]))
    in_noun_phrase = any(word.xpos in ("CD", "M") for word in before[-6:]) and any(w.xpos == "P" for w in before)
    if is_presenting and at_start and not in_noun_phrase and (before or verb.text == "有"):
        begins_place = verb.text.endswith("在") or clause[position + 1].text == "在"
        has_later_verb = any(word.text == "有" for word in clause[end:]) and between[0].xpos not in ("CD", "M")
        return end if begins_place or has_later_verb else None
    return end


def _end_of_bare_modifier(clause: Sequence[Word], position: int) -> int | None:
    """Writers drop 的 after clothes: 一个穿红衣服男人在跑. The verb then comes straight after a classifier."""
    lacks_subject = position == 0 and "在" in "".join(word.text for word in clause[:2])[1:3]  # 放在架子上蓝色牙刷
    if lacks_subject and clause[-1].xpos in _NOUNS and not _is_place(clause[-1]):
        return position
    follows_classifier = position > 0 and clause[position - 1].xpos in ("CD", "M")
    return position if follows_classifier and clause[position].text not in ("是", "有") else None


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
        elif word.xpos in _NOUNS or (word is phrase[-1] and word.upos not in ("ADV", "PART", "AUX", "ADP")):
            noun = word
    return noun


def _takes_verb(verb: Word, before: Sequence[Word]) -> bool:
    """Whether a verb right after this one begins a clause, and is not a noun or part of one."""
    base = stem(verb.text)
    if base in listed("zh", "placement_verbs"):
        return not before or not _is_place(before[-1]) or _has_subject(before)
    is_objectless = any(word.text in ("被", "把", "将") for word in before)
    return is_objectless or base not in listed("zh", "verbs") or base in _BEFORE_A_VERB
