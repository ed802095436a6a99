"""Repairs spaCy's Swedish parses, which take the s of a spoken present participle (sittandes) for the passive's."""

from viscon.annotate.trees import noun_root
from viscon.annotate.trees.tree import Tree

SCHEME = "ud"


def repair(tree: Tree) -> None:
    for word in tree.words:
        if word.upos == "VERB" and word.text.lower().endswith(("andes", "endes")):
            word.feats = "Tense=Pres|VerbForm=Part"
    noun_root.repair(tree)
