"""neg: a word of the negation list occurs."""

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.word_list import chosen_list, list_annotator


def annotator(context: Context) -> Annotator:
    return list_annotator(chosen_list(context, "negation"), context.language)
