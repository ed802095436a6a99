"""Tells a Chinese main verb from that of a relative clause, which comes before its noun and ends in 的.

Both 叼着球的狗 (a dog that holds a ball) and 狗叼着红色的球 (the dog holds a red ball) are a verb, 的 and a noun.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from viscon.annotate.lang.zh.repairs.words import COMPLEMENT, PLACES, stem
from viscon.annotate.trees.tree import Word
from viscon.annotate.trees.word_lists import listed

NOUNS = frozenset({"NN", "NR", "PN", "NT"})
QUANTITIES = frozenset({"CD", "M"})
_AGENT = re.compile(r"[人孩男女员者狗犬猫们]|[先学]生|朋友|少年|姑娘|儿童")


class _Parts(NamedTuple):
    before: Sequence[Word]
    verb: Word
    between: Sequence[Word]  # up to 的, without the verb's complements
    after: Sequence[Word]  # from 的 on
    is_located: bool  # 在 follows the verb


def end_of_relative_clause(clause: Sequence[Word], position: int) -> int | None:
    """The position at which the clause of the verb at `position` ends; None if that verb is the main one."""
    verb = clause[position]
    end = next((i for i in range(position + 1, len(clause) - 1) if clause[i].text == "的"), None)
    if end is None or verb.text == "是":
        return position if _lacks_its_particle(clause, position) else None
    between = [word for word in clause[position + 1 : end] if not COMPLEMENT.fullmatch(word.text)]
    is_located = verb.text.endswith("在") or clause[position + 1].text == "在"
    return end if _is_relative(_Parts(clause[:position], verb, between, clause[end:], is_located)) else None


def is_place(word: Word) -> bool:
    ends_in_place = word.xpos in NOUNS and word.text[-1] in PLACES
    return word.xpos == "LC" or word.text in PLACES or ends_in_place


def has_subject(words: Sequence[Word]) -> bool:
    """Whether the words hold a whole noun phrase that is no place, and no further one has begun since."""
    is_complete = has_noun = in_phrase = False
    for word in words:
        if is_place(word):
            is_complete = is_complete or (has_noun and word.text[0] in "手嘴头身怀")  # 男人手里拿着
            has_noun = in_phrase = False
        elif word.xpos in ("P", "BA", "SB") or word.text == "正在":
            is_complete, has_noun, in_phrase = is_complete or (has_noun and not in_phrase), False, True
        elif word.xpos in NOUNS:
            has_noun = not in_phrase and _is_thing(word)
        elif word.xpos in ("CC", *QUANTITIES) or word.text in ("的", "、"):
            has_noun = False
    return is_complete or has_noun


def _is_relative(parts: _Parts) -> bool:
    if not parts.between:  # 积雪覆盖的草坪
        return True
    if _describes_place(parts) or _describes_subject(parts) or _describes_final_agent(parts):
        return True
    if _has_described_object(parts):
        return False
    return _describes_clothing(parts) if has_subject(parts.before) else not _says_what_is_there(parts)


def _is_thing(word: Word) -> bool:
    return word.xpos in NOUNS and not word.text.endswith("色")


def _describes_place(parts: _Parts) -> bool:
    """在有积雪的路边跳跃"""
    leads_to_verb = any(is_place(place) and word.upos == "VERB" for place, word in pairwise(parts.after))
    return bool(parts.before) and parts.before[-1].xpos == "P" and leads_to_verb


def _describes_subject(parts: _Parts) -> bool:
    """一只身上有条纹的猫坐在车上"""
    before, verb, between, after, _ = parts
    is_inside = 0 < len(before) < 5 and before[0].xpos == "CD" and not any(word.text == "的" for word in before)
    has_quantity = between[0].xpos in QUANTITIES or between[0].text in ("很多", "许多")
    return verb.text == "有" and is_inside and not has_quantity and any(word.upos == "VERB" for word in after)


def _describes_final_agent(parts: _Parts) -> bool:
    """游乐场玩游戏的孩子: the only one who could act comes last."""
    before, verb, between, after, _ = parts
    if verb.text == "有" or between[0].xpos in QUANTITIES or any(word.text == "的" for word in after[1:-1]):
        return False
    is_counted = bool(before) and before[0].xpos == "CD" and has_subject(before) and before[-1].text not in "手头嘴身"
    could_act = is_counted or any(_AGENT.search(word.text) for word in before)
    return not could_act and bool(_AGENT.search(after[-1].text))


def _has_described_object(parts: _Parts) -> bool:
    """地上修了一个露天的洗手间"""
    is_attribute = not any(map(_is_thing, parts.between)) and parts.between[0].upos != "VERB"
    return bool(parts.before) and is_place(parts.before[-1]) and is_attribute


def _describes_clothing(parts: _Parts) -> bool:
    """An apparent subject does not wear 红衣的人."""
    is_worn = parts.verb.text[0] in "穿戴" or parts.verb.text in ("身穿", "身着", "带有", "头戴")
    return is_worn and _is_thing(parts.between[-1]) and not any(word.xpos in QUANTITIES for word in parts.between)


def _says_what_is_there(parts: _Parts) -> bool:
    """桌上放着切好的水果: a place, a verb of placement and its subject."""
    before, verb, between, after, is_located = parts
    base = stem(verb.text)
    if is_located or (base and base not in listed("zh", "placement_verbs")):
        return False
    if any(word.text == "有" for word in after) and between[0].xpos not in QUANTITIES:
        return False
    if not before:
        return verb.text == "有"
    in_noun_phrase = any(word.xpos in QUANTITIES for word in before[-6:]) and any(w.xpos == "P" for w in before)
    return not in_noun_phrase and is_place(next((word for word in reversed(before) if word.upos != "ADV"), before[0]))


def _lacks_its_particle(clause: Sequence[Word], position: int) -> bool:
    """Writers drop 的, as in 一个穿红衣服男人在跑 and 放在架子上蓝色牙刷."""
    if position:
        return clause[position - 1].xpos in QUANTITIES and clause[position].text not in ("是", "有")
    is_located = "在" in "".join(word.text for word in clause[:2])[1:3]
    return is_located and clause[-1].xpos in NOUNS and not is_place(clause[-1])
