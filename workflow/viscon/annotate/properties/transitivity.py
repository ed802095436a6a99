"""tran: does the caption's root verb have a direct object?"""

from viscon.annotate.interface import Annotator, Caption, Context, Label
from viscon.annotate.trees.queries import WordTest, dependents, is_verb, only_root


def annotator(context: Context, counts: WordTest = lambda tokens, word: True, is_verb: WordTest = is_verb) -> Annotator:
    """`counts` says whether a word that the parser calls an object is one."""
    existential = {verb.lower() for verb in context.lexicons.get("existential_verbs", ())}

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        root = only_root(tokens)
        if root is None or not is_verb(tokens, root) or root.lemma.lower() in existential:
            return Label(None)
        objects = [word for word in dependents(tokens, root, "obj") if counts(tokens, word)]
        return Label(True, [root.text, objects[0].text]) if objects else Label(False)

    return annotate
