"""quant: a quantifier of the list occurs."""

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.word_list import chosen_list, list_annotator

_CLASSIFIER = "{classifier}"


def annotator(context: Context) -> Annotator:
    classifiers = context.lexicons.get("classifiers", ())
    entries = [
        entry.replace(_CLASSIFIER, classifier)
        for entry in chosen_list(context, "quantifiers")
        for classifier in (classifiers if _CLASSIFIER in entry else [""])
    ]
    return list_annotator(entries, context.language)
