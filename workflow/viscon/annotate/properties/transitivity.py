"""tran: does the caption's root verb have a direct object?"""

from collections.abc import Callable, Sequence

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.annotate.trees.queries import dependents, is_verb, only_root


def annotator(context: Context) -> Annotator:
    existential = {verb.lower() for verb in context.lexicons.get("existential_verbs", ())}
    is_exempt = _EXEMPTIONS.get(context.language)

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        root = only_root(tokens)
        if root is None or not is_verb(tokens, root) or root.lemma.lower() in existential:
            return Label(None)
        objects = dependents(tokens, root, "obj")
        if context.language == "ja":
            objects = [word for word in objects if any(mark.text == "を" for mark in dependents(tokens, word))]
        if not objects or (is_exempt and is_exempt(tokens, root)):
            return Label(False)
        return Label(True, [root.text, objects[0].text])

    return annotate


def _has_separated_particle(tokens: Sequence[Token], root: Token) -> bool:
    return any(word.xpos == "PTKVZ" for word in dependents(tokens, root))


def _takes_place_or_direction(tokens: Sequence[Token], root: Token) -> bool:
    """Parsers take the place in 坐在草地上 and the direction in 跑向大海 for objects."""
    following = tokens[root.id].lemma if root.id < len(tokens) else ""
    return root.lemma.endswith("在") or following == "在" or following.startswith("向")


_EXEMPTIONS: dict[str, Callable[[Sequence[Token], Token], bool]] = {
    "de": _has_separated_particle,
    "zh": _takes_place_or_direction,
}
