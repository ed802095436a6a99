"""Corrects the word boundaries and the verbs of spaCy's Chinese parses.

Its segmenter joins a verb of one character to a neighbour (熊站 在岩石上), and its tagger, trained on news, takes many
everyday verbs for nouns. jieba's dictionary says which tokens are words at all.
"""

import re
from functools import cache, lru_cache

from viscon.annotate.trees.tree import Tree, Word
from viscon.annotate.trees.word_lists import listed

COMPLEMENT = re.compile(r"(?:[着了过满有在向到住起出入进上下成好开来去完掉回走倒儿给]){1,3}")
PLACES = frozenset({*"上下里中内外前后旁边间处", "旁边", "中间", "附近", "周围", "两旁", "两侧", "里面", "外面"}).union(
    side + ending for side in "上下前后" for ending in "面方"
)
_NOUN_ENDINGS = "者员场区池台道馆架器槽间室厅店房"
_ACTIVITIES = frozenset({"比赛", "合照", "滑板", "轮滑", "运动", "活动", "赛车", "纹身", "等", "画"})
_FUNCTION_WORDS = {
    "的": ("PART", "DEC"),
    "着": ("AUX", "AS"),
    "了": ("AUX", "AS"),
    "在": ("ADP", "P"),
    "正在": ("ADV", "AD"),
    "正": ("ADV", "AD"),
    "一起": ("ADV", "AD"),
    "用": ("ADP", "P"),
    "向": ("ADP", "P"),
    "和": ("CCONJ", "CC"),
    "有": ("VERB", "VE"),
    "没有": ("VERB", "VE"),
    "是": ("AUX", "VC"),
    "被": ("AUX", "SB"),
}
_QUANTITY = re.compile(r"(?:好?几|[一二两三四五六七八九十\d]+)[个只位名群辆条张头匹对些架艘座台块片把束盘杯排堆]")


@cache
def _dictionary() -> dict[str, str]:
    """Each of jieba's words, with its part of speech."""
    import jieba

    with jieba.get_dict_file() as stream:
        entries = (line.split(" ") for line in stream.read().decode().splitlines())
        return {word: tag for word, _, tag in entries}


@cache
def _verbs() -> frozenset[str]:
    return listed("zh", "verbs") | listed("zh", "placement_verbs") | listed("zh", "intransitive_verbs")


def stem(text: str) -> str | None:
    """The listed verb that a word is, with or without complements."""
    starts = (text[:length] for length in range(len(text), 0, -1))
    return next((s for s in starts if s in _verbs() and (s == text or COMPLEMENT.fullmatch(text, len(s)))), None)


def may_be_verb(text: str) -> bool:
    return (
        text in _ACTIVITIES
        or (_dictionary().get(text, "")[:1] == "v" and text not in listed("zh", "nouns"))
        or text == "过"
    )


def resegment(tree: Tree) -> None:
    words: list[Word] = []
    for word in tree.words:
        if words and _is_one_noun(words[-1].text, word.text):
            _join([*words, *tree.words], words[-1], word)
            continue
        after = tree.at(word.index + 1)
        is_predicate = bool(words) and _leads_to_verb(words[-1]) and after.text not in (*PLACES, "的")
        first, *others = _pieces(word.text, word.xpos == "VV" or is_predicate)
        words.append(word)
        if others:
            parts = [word, *(Word(text, text, "", "", "", "dep", word) for text in others)]
            word.text = word.lemma = first
            for part in parts:
                part.upos, part.xpos = _tags_alone(part.text)
            words.extend(parts[1:])
    tree.words = words
    tree.renumber()


def retag(tree: Tree) -> None:
    for word in tree.words:
        if word.text in _FUNCTION_WORDS:
            word.upos, word.xpos = _FUNCTION_WORDS[word.text]
        elif _QUANTITY.fullmatch(word.text):
            word.upos, word.xpos = "NUM", "CD"
        elif word.text in PLACES and tree.at(word.index - 1).upos != "VERB":
            word.upos, word.xpos = "ADP", "LC"
        elif _is_verb(tree, word):
            word.upos, word.xpos = "VERB", "VV"
        elif word.upos == "VERB" and word.xpos != "VE":
            is_complement = COMPLEMENT.fullmatch(word.text) and tree.at(word.index - 1).upos == "VERB"
            word.upos, word.xpos = ("PART", "MSP") if is_complement else ("NOUN", "NN")


def _is_one_noun(left: str, right: str) -> bool:
    """As 特 写 and 自 行车 are."""
    if (len(right) == 1 and left[-1] + right in listed("zh", "picture_nouns")) or left + right in listed("zh", "nouns"):
        return len(left + right) > 2 or not stem(left) or left[-1] + right in listed("zh", "picture_nouns")
    is_cut = len(left) == 1 < len(right) and left not in _FUNCTION_WORDS and left not in PLACES and not stem(left)
    return is_cut and not stem(right) and _dictionary().get(left + right) == "n"


def _join(words: list[Word], word: Word, following: Word) -> None:
    following.attach(word, "dep")
    for other in words:
        if other.head is following:
            other.head = word
    word.text = word.lemma = word.text + following.text
    word.upos, word.xpos = "NOUN", "NN"


def _leads_to_verb(word: Word) -> bool:
    """在, 准备 and a phrase of place stand before a predicate."""
    return word.text in ("在", "正在", "一起", "准备") or word.text in PLACES or word.text[-1:] in PLACES


@lru_cache(maxsize=100_000)
def _pieces(text: str, tagged_as_verb: bool) -> tuple[str, ...]:
    """The token, cut so that a verb or function word in it stands alone."""
    if text in (
        "有人",
        "有个",
        "还有",
        "只有",
        "满是",
        "都是",
        "全是",
        "像是",
        "着手",
        "着眼",
        "上装",
    ):  # two words here
        return tuple(text)
    if text.endswith("向") and stem(text[:-1]):  # 跑向, so that the direction is no object
        return (text[:-1], "向")
    if len(text) == 1 or stem(text) or text in listed("zh", "nouns") | listed("zh", "verbs_or_nouns"):
        return (text,)
    tag = _dictionary().get(text)
    if tag is not None or text in _FUNCTION_WORDS:
        # A verb with its object, such as 打球, is a dictionary word.
        is_phrase = text[0] in listed("zh", "verbs") and text[-1] not in _NOUN_ENDINGS and _is_object(text[1:])
        if is_phrase and (tagged_as_verb or tag in ("v", "l")):
            return (text[0], text[1:])
        return (text[:-1], text[-1]) if len(text) > 2 and text[-2] in "上里中" and stem(text[-1]) else (text,)  # 天上飞
    is_activity = stem(text[:-1]) or text[:-1] in listed("zh", "verbs_or_nouns")
    if len(text) > 2 and is_activity and text[-1] in _NOUN_ENDINGS + "手板服机车鞋":  # 滑雪场
        return (text,)
    for length in (3, 2, 1):
        for start in range(len(text) - length + 1):
            left, middle, right = text[:start], text[start : start + length], text[start + length :]
            is_noun = middle in listed("zh", "nouns")
            if (is_noun or stem(middle) or middle in ("着", "在", "的", "有")) and (left or right):
                rest = (*(_pieces(left, False) if left else ()), middle, *(_pieces(right, False) if right else ()))
                return (text,) if is_noun and not any(map(stem, rest)) else rest
    return (text,)


def _is_object(text: str) -> bool:
    # The dictionary's tags of single characters are unreliable.
    return _dictionary().get(text, "")[:1] == "n" or text in (
        "车",
        "球",
        "水",
        "马",
        "船",
        "狗",
        "鱼",
        "树",
        "伞",
        "门",
        "菜",
    )


def _tags_alone(text: str) -> tuple[str, str]:
    tags = {"a": ("ADJ", "JJ"), "d": ("ADV", "AD"), "m": ("NUM", "CD"), "q": ("NOUN", "M"), "p": ("ADP", "P")}
    return tags.get(_dictionary().get(text, "n")[0], ("NOUN", "NN"))


def _is_verb(tree: Tree, word: Word) -> bool:
    before, after = tree.at(word.index - 1), tree.at(word.index + 1)
    text = word.text
    if text in listed("zh", "nouns") or (word.xpos == "M" and before.upos in ("NUM", "DET")):
        return False
    if after.text in ("着", "满") or (after.text == "向" and text[-1] == "指"):
        return word.upos not in ("ADP", "PUNCT") and text != "对"
    ends_phrase = after.upos in ("", "PUNCT")
    if text[:-1] in listed("zh", "verbs_or_nouns") and text[-1] in "着满有":
        return True
    if text in listed("zh", "verbs_or_nouns"):
        if ends_phrase:
            return _leads_to_verb(before) and text in _ACTIVITIES
        return len(text) == 1 and word.xpos == "VV" and (after.text in ("了", "有") or _leads_to_verb(before))
    ends_noun = len(text) == 1 and word.upos != "VERB" and _dictionary().get(before.text + text, "")[:1] == "n"
    ends_noun = ends_noun and not _leads_to_verb(before)
    begins_noun = bool(after.text) and text + after.text[0] in listed("zh", "nouns") | listed("zh", "verbs_or_nouns")
    if before.text == "的" and (ends_phrase or after.text in PLACES):
        return False
    if ends_noun or begins_noun or text in ("给", "要", "能", "可以"):
        return False
    precedes_noun = after.xpos in ("NN", "NR") and not stem(after.text) and not COMPLEMENT.fullmatch(after.text)
    if text in listed("zh", "intransitive_verbs") and precedes_noun:
        return len(text) == 1 or after.text in listed("zh", "verbs_or_nouns") - {"比赛", "运动"}  # 滑雪 爱好者
    if stem(text):
        return True
    if COMPLEMENT.fullmatch(text):
        return word.xpos == "VV" and before.upos not in ("VERB", "AUX") and not ends_phrase and after.text != "的"
    is_expected = before.text in ("正在", "被", "地") or (_leads_to_verb(before) and ends_phrase)
    return (word.xpos == "VV" or is_expected) and _dictionary().get(text, "")[:1] == "v"
