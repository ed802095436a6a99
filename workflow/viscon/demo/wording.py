"""Captions for a scene, with the planted effects.

Several balls invite a numeral, a person a transitive verb, a fence a passive, and night a caption without a verb.
Negation follows whether the balls have an owner, which is not drawn.
"""

import random
from collections.abc import Callable

from viscon.demo.scenes import Scene

# Per language: the sentence frames, around the noun phrase for the balls.
_FRAMES = {
    "en": {
        "nominal": "{balls} on the grass.",
        "passive": "{balls} {be} left on the grass.",
        "transitive": "A boy watches {balls}.",
        "intransitive": "{balls} {rest} on the grass.",
    },
    "de": {
        "nominal": "{balls} auf der Wiese.",
        "passive": "{balls} {be} auf die Wiese gelegt.",
        "transitive": "Ein Junge betrachtet {balls}.",
        "intransitive": "{balls} {rest} auf der Wiese.",
    },
    "zh": {
        "nominal": "草地上的{balls}。",
        "passive": "{balls}被放在草地上。",
        "transitive": "男孩看着{balls}。",
        "intransitive": "{balls}在草地上滚动。",
    },
    "ja": {
        "nominal": "芝生の上の{balls}。",
        "passive": "{balls}が芝生に置かれている。",
        "transitive": "男の子が{balls}を見ている。",
        "intransitive": "{balls}が芝生に転がっている。",
    },
}
_VERBS = {  # singular, plural
    "en": ({"be": "was", "rest": "sits"}, {"be": "were", "rest": "sit"}),
    "de": ({"be": "wird", "rest": "liegt"}, {"be": "werden", "rest": "liegen"}),
}
LANGUAGES = list(_FRAMES)


def caption(scene: Scene, language: str, rng: random.Random) -> str:
    def tends(cue: object, likely: float, unlikely: float) -> bool:
        return rng.random() < (likely if cue else unlikely)

    if tends(scene.night, 0.5, 0.1):
        frame = "nominal"
    elif tends(scene.fence, 0.45, 0.05):
        frame = "passive"
    else:
        frame = "transitive" if tends(scene.person, 0.85, 0) else "intransitive"
    several = len(scene.balls) > 1
    count = len(scene.balls) if not several or rng.random() < 0.7 else None  # None: a quantifier
    balls = _NOUN_PHRASES[language](count, scene.colour, tends(scene.owned, 0.05, 0.5), frame == "transitive")
    verbs = _VERBS[language][several] if language in _VERBS else {}
    sentence = _FRAMES[language][frame].format(balls=balls, **verbs)
    return sentence[0].upper() + sentence[1:]


def _english(count: int | None, colour: str, negated: bool, is_object: bool) -> str:
    number = {None: "several", 1: "a", 2: "two", 3: "three", 4: "four", 5: "five"}[count]
    return f"{number} {colour} ball{'' if count == 1 else 's'}{' without an owner' if negated else ''}"


def _german(count: int | None, colour: str, negated: bool, is_object: bool) -> str:
    stem = {"red": "rot", "blue": "blau", "yellow": "gelb", "purple": "violett"}[colour]
    if count == 1:
        phrase = f"einen {stem}en Ball" if is_object else f"ein {stem}er Ball"
    else:
        number = {None: "mehrere", 2: "zwei", 3: "drei", 4: "vier", 5: "fünf"}[count]
        phrase = f"{number} {stem}e Bälle"
    return f"{phrase} ohne Besitzer" if negated else phrase


def _chinese(count: int | None, colour: str, negated: bool, is_object: bool) -> str:
    number = {None: "一些", 1: "一个", 2: "两个", 3: "三个", 4: "四个", 5: "五个"}[count]
    word = {"red": "红", "blue": "蓝", "yellow": "黄", "purple": "紫"}[colour]
    return f"{number}{'没有主人的' if negated else ''}{word}色的球"


def _japanese(count: int | None, colour: str, negated: bool, is_object: bool) -> str:
    number = {None: "いくつかの", 1: "", 2: "二つの", 3: "三つの", 4: "4個の", 5: "５個の"}[count]
    word = {"red": "赤い", "blue": "青い", "yellow": "黄色い", "purple": "紫の"}[colour]
    return f"{'持ち主のいない' if negated else ''}{number}{word}ボール"


_NOUN_PHRASES: dict[str, Callable[[int | None, str, bool, bool], str]] = {
    "en": _english,
    "de": _german,
    "zh": _chinese,
    "ja": _japanese,
}
