"""tran_plain in Japanese, where を also marks the path of a motion."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.lang.ja.transitivity import has_marker
from viscon.annotate.lang.ja.verbal_root import is_verb
from viscon.annotate.properties import transitivity


def annotator(context: Context) -> Annotator:
    motions = set(context.lexicons["motion_verbs"])

    def counts(tokens: Sequence[Token], word: Token) -> bool:
        return has_marker(tokens, word) and tokens[word.head - 1].lemma not in motions

    return transitivity.annotator(context, counts, is_verb)
