"""A property that the config defines by a regular expression."""

import re

from viscon.annotate.interface import Annotator, Caption, Context, Label


def annotator(context: Context) -> Annotator:
    pattern = re.compile(context.options["regex"], re.IGNORECASE)

    def annotate(caption: Caption) -> Label:
        found = [match.group() for match in pattern.finditer(caption.text)]
        return Label(bool(found), found)

    return annotate
