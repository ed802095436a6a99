"""How the commands write labels and evidence."""

import os
import re
import sys
from collections.abc import Sequence


def label_word(value: bool | float | None) -> str:
    if value is None:
        return "-"
    return ("yes" if value else "no") if isinstance(value, bool) else f"{value:g}"


def marked(caption: str, words: Sequence[str]) -> str:
    """The caption with the words in brackets, and on a terminal in bold. A word that it lacks follows it."""
    opening, closing = ("\x1b[1m[", "]\x1b[0m") if sys.stdout.isatty() and "NO_COLOR" not in os.environ else "[]"
    places = {word: _places(word, caption) for word in words if word}
    # Evidence has no positions. A word that recurs is taken where it is nearest to the others.
    anchors = [found[0][0] for found in places.values() if len(found) == 1]
    spans: list[tuple[int, int]] = []
    for word in filter(None, words):
        free = [(a, b) for a, b in places[word] if all(b <= start or end <= a for start, end in spans)]
        spans += sorted(free, key=lambda span: min((abs(span[0] - anchor) for anchor in anchors), default=0))[:1]
    absent = [f"  {opening}{word}{closing}" for word, found in places.items() if not found]
    for start, end in sorted(spans, reverse=True):
        caption = caption[:start] + opening + caption[start:end] + closing + caption[end:]
    return caption + "".join(absent)


def _places(word: str, caption: str) -> list[tuple[int, int]]:
    whole = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", caption)]
    return whole or [match.span() for match in re.finditer(re.escape(word), caption)]
