"""pass_any in German, where a participle may be inflected before its noun: "ein mit Schnee bedeckter Berg"."""

import re
from dataclasses import replace

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties import any_passive
from viscon.annotate.trees.queries import is_participle

_PARTICIPLE = re.compile(r"(?:\w*ge\w{2,}(?:t|en)|(?:be|ver|zer|um|über)\w{3,}t|\w+iert)(?:e[mnrs]?)?")
_PRESENT_PARTICIPLE = re.compile(r"\w+e[lr]?nd(?:e[mnrs]?)?")  # "spiegelnden" and "liegenden" have a "ge" too


def annotator(context: Context) -> Annotator:
    perfects = [
        f"*{verb}{end}" for verb in context.lexicons["perfect_with_sein"] for end in ("", "e", "en", "er", "es")
    ]
    return any_passive.annotator(replace(context, lexicons={"not_passive": perfects}), _is_participle)


def _is_participle(token: Token) -> bool:
    if not token.xpos:
        return is_participle(token)
    if _PRESENT_PARTICIPLE.fullmatch(token.text):
        return False
    return token.xpos == "VVPP" or (token.xpos in ("ADJA", "ADJD") and bool(_PARTICIPLE.fullmatch(token.text)))
