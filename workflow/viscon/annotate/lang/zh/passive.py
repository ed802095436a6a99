"""pass in Chinese: the marker 被."""

import re

from viscon.annotate.interface import Annotator, Caption, Context, Label

# What follows the noun 被 (quilt), but never the passive marker.
_AFTER_A_NOUN = r"(?:[的和与里]|[上下中](?:[的有]|\W|$)|[，。、；！？,.;!?]|\s*$)"


def annotator(context: Context) -> Annotator:
    if context.literal:
        pattern = re.compile("被子|(被)")
    else:
        nouns = sorted(context.lexicons["not_passive"], key=len, reverse=True)
        pattern = re.compile("|".join([*map(re.escape, nouns), f"被{_AFTER_A_NOUN}", "(被)"]))

    def annotate(caption: Caption) -> Label:
        markers = [marker for marker in pattern.findall(caption.text) if marker]
        # A true marker proves a verb, whatever the tagger says.
        has_verb = any(token.upos == "VERB" for token in caption.tokens) or (markers and not context.literal)
        return Label(bool(markers), markers) if has_verb else Label(None)

    return annotate
