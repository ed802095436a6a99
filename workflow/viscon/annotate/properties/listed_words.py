"""A property that is a word list and nothing else."""

from itertools import chain

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.word_list import list_annotator
from viscon.domain.cleaning import clean


def annotator(context: Context) -> Annotator:
    inline = (clean(entry, "words") for entry in context.options.get("words", ()))
    return list_annotator(chain(inline, *context.lexicons.values()), context.language)
