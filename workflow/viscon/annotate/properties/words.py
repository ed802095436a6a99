"""The length of a caption in words."""

import re
from itertools import pairwise

from viscon.annotate.interface import Annotator, Caption, Context, Label
from viscon.annotate.word_list import segmenter

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han
_WITHOUT_SPACES = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]")


def annotator(context: Context) -> Annotator:
    word_ends = segmenter(context.language)

    def annotate(caption: Caption) -> Label:
        text = caption.text
        if word_ends:
            pieces = [text[start:end] for start, end in pairwise([0, *word_ends(text)])]
        elif 2 * len(_WITHOUT_SPACES.findall(text)) > len(text):
            return Label(None)
        else:
            pieces = text.split()
        return Label(sum(any(map(str.isalnum, piece)) for piece in pieces))

    return annotate
