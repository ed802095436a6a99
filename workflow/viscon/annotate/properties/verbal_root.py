"""verb: is the caption's root a verb or a noun?"""

from viscon.annotate.interface import Annotator, Caption, Context, Label
from viscon.annotate.trees.queries import WordTest, is_verb, only_root

_NOUNS = ("NOUN", "PROPN", "PRON")


def annotator(context: Context, is_verb: WordTest = is_verb) -> Annotator:
    existential = {verb.lower() for verb in context.lexicons.get("existential_verbs", ())}

    def annotate(caption: Caption) -> Label:
        root = only_root(caption.tokens)
        if root is None:
            return Label(None)
        if root.upos in ("VERB", "AUX") and root.lemma.lower() in existential:
            return Label(False)
        if is_verb(caption.tokens, root):
            return Label(True, [root.text])
        return Label(False if root.upos in _NOUNS else None)

    return annotate
