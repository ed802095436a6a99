"""Repairs spaCy's Romanian parses, in which most main verbs are called auxiliaries."""

from viscon.annotate.trees import noun_root
from viscon.annotate.trees.tree import Tree

SCHEME = "ud"


def repair(tree: Tree) -> None:
    for word in tree.words:
        is_main_verb = word.xpos.startswith("Vm")  # the fine tag is right
        if word.upos == "AUX" and is_main_verb and not word.deprel.startswith(("aux", "cop")):
            word.upos = "VERB"
    noun_root.repair(tree)
