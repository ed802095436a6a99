"""neg in Japanese, where negation is an ending: ない, ず, ぬ and the ん of ません, or the adjective 無い."""

import re

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token

_ENDINGS = frozenset({"ない", "ず", "ぬ", "まい"})
_WORDS = frozenset({"ない", "無い", "なし", "無し"})


def annotator(context: Context) -> Annotator:
    idioms = [re.compile(re.escape(idiom)) for idiom in context.lexicons.get("not_negation", ())]

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        negators = [token for token in tokens if _negates(token)]
        if negators:
            text = "".join(token.text for token in tokens)
            spans = [range(*match.span()) for idiom in idioms for match in idiom.finditer(text)]
            starts = {word: sum(len(token.text) for token in tokens[: word.id - 1]) for word in negators}
            negators = [word for word in negators if not any(starts[word] in span for span in spans)]
        evidence = [tokens[word.id - 2].text + word.text if word.text == "ん" else word.text for word in negators]
        return Label(bool(evidence), evidence)

    return annotate


def _negates(token: Token) -> bool:
    if token.lemma in _ENDINGS and (token.upos == "AUX" or token.xpos.startswith("助動詞")):
        return token.id > 1
    return token.lemma in _WORDS
