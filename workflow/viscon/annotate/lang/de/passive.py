"""pass in German: a finite chain with werden, or with sein where that makes no perfect."""

from collections.abc import Sequence

from viscon.annotate.interface import Annotator, Context, Token
from viscon.annotate.properties.passive import finite_chains


def annotator(context: Context) -> Annotator:
    # The list holds participles, since lemmatizers often fail on them. Its entries match with any prefix.
    endings = tuple(map(str.lower, context.lexicons["perfect_with_sein"]))

    def is_passive(participle: Token, auxiliaries: Sequence[Token]) -> bool:
        lemmas = {word.lemma.lower() for word in auxiliaries}
        return "werden" in lemmas or ("sein" in lemmas and not participle.text.lower().endswith(endings))

    return finite_chains({"VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"}, "VVPP", is_passive)
