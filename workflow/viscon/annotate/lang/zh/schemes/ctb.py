"""Maps the Chinese Treebank labels of spaCy's Chinese models to Universal Dependencies."""

from viscon.annotate.trees.tree import Tree

_RELATIONS = {
    "advcl:loc": "advcl",
    "advmod:dvp": "advmod",
    "advmod:loc": "obl",
    "advmod:rcomp": "compound:vv",
    "amod:ordmod": "amod",
    "aux:asp": "aux",
    "aux:ba": "case",
    "aux:modal": "aux",
    "aux:prtmod": "mark",
    "auxpass": "aux:pass",
    "compound:nn": "compound",
    "compound:vc": "compound:vv",
    "dobj": "obj",
    "etc": "conj",
    "mark:clf": "clf",
    "name": "flat",
    "neg": "advmod",
    "nmod:assmod": "nmod",
    "nmod:prep": "obl",
    "nmod:range": "obl",
    "nmod:tmod": "obl:tmod",
    "nmod:topic": "dislocated",
    "nsubjpass": "nsubj:pass",
    "parataxis:prnmod": "parataxis",
}
# spaCy calls adjectives that are predicates verbs.
_PARTS_OF_SPEECH = {"VA": "ADJ", "VC": "AUX", "SB": "AUX", "LB": "AUX", "AS": "AUX", "BA": "ADP", "LC": "ADP"}


def to_universal(tree: Tree) -> None:
    for word in tree.words:
        word.deprel = _RELATIONS.get(word.deprel, word.deprel)
        word.upos = "NOUN" if word.xpos == "M" else _PARTS_OF_SPEECH.get(word.xpos, word.upos)
    tree.flatten_conjuncts()
