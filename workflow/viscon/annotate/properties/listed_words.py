"""A property that is a word list and nothing else."""

from itertools import chain

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.word_list import list_annotator


def annotator(context: Context) -> Annotator:
    return list_annotator(chain(context.options.get("words", ()), *context.lexicons.values()), context.language)
