"""The one repair that every language gets: a caption without a finite verb is headed by its noun."""

from viscon.annotate.trees.tree import Tree

SCHEME = "ud"


def repair(tree: Tree) -> None:
    """Parsers of running text make the participle the root of "a man walking"."""
    if "VerbForm=" in tree.root.feats and not any("VerbForm=Fin" in word.feats for word in tree.words):
        root_in_noun(tree)


def root_in_noun(tree: Tree) -> None:
    root = tree.root
    noun = next((word for word in tree.words if word.upos in ("NOUN", "PROPN")), None)
    if noun is not None and root.upos not in ("NOUN", "PROPN"):
        tree.set_root(noun, "acl" if root.upos in ("VERB", "AUX") else "dep")
