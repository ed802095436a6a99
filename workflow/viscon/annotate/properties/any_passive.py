"""pass_any: does the caption have a passive form, finite or not? Every caption is eligible."""

from collections.abc import Callable, Sequence

from viscon.annotate.interface import Annotator, Caption, Context, Label, Token
from viscon.annotate.trees.queries import dependents, is_participle, passive_auxiliaries
from viscon.annotate.word_list import WordList


def annotator(context: Context, is_participle: Callable[[Token], bool] = is_participle) -> Annotator:
    not_passive = WordList(context.lexicons.get("not_passive", ()), context.language)
    lemmas = context.lexicons.get("passive_auxiliaries", ())

    def is_passive(tokens: Sequence[Token], word: Token) -> bool:
        if not is_participle(word):
            is_marked = "Voice=Pass" in word.feats or bool(dependents(tokens, word, "aux:pass"))
            return is_marked and word.upos == "VERB" and "VerbForm=Ger" not in word.feats
        if passive_auxiliaries(tokens, word, lemmas):
            return True
        if dependents(tokens, word, "aux", "obj"):  # a perfect
            return False
        head = tokens[word.head - 1]
        if word.deprel == "conj" and is_participle(head) and dependents(tokens, head, "aux"):
            return is_passive(tokens, head)
        return bool(dependents(tokens, word, "obl", "nmod", "xcomp", "compound:prt"))

    def annotate(caption: Caption) -> Label:
        tokens = caption.tokens
        verbs = [word for word in tokens if is_passive(tokens, word) and not not_passive.find(word.text)]
        evidence = [word.text for verb in verbs for word in sorted([*dependents(tokens, verb, "aux:pass"), verb])]
        return Label(bool(evidence), evidence)

    return annotate


def always_eligible(annotate: Annotator) -> Annotator:
    """For a language whose `pass` already takes every passive form."""
    return lambda caption: label if (label := annotate(caption)).value else Label(False)
