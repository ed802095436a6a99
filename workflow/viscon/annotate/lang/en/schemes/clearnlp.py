"""Maps the ClearNLP labels of spaCy's English models to Universal Dependencies."""

from viscon.annotate.trees.tree import NOMINAL, Tree, Word

_RELATIONS = {
    "acomp": "xcomp",
    "agent": "advmod",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "advmod",  # one without an object
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}


def to_universal(tree: Tree) -> None:
    for word in reversed(tree.words):  # the inner one of "out of a window" first
        if word.xpos in ("IN", "TO") or word.deprel in ("prep", "agent"):
            _lower_preposition(tree, word)
    for word in tree.words:
        if word.lemma == "be" and word.deprel not in ("aux", "auxpass"):
            _lower_copula(tree, word)
    for word in tree.words:
        word.deprel = "mark" if word.xpos == "TO" and word.deprel == "aux" else _RELATIONS.get(word.deprel, word.deprel)
    tree.flatten_conjuncts()


def _lower_preposition(tree: Tree, preposition: Word) -> None:
    complements = tree.children(preposition, "pobj", "pcomp") or tree.children(preposition, "obl")
    if not complements:
        return
    word = complements[0]
    is_clause = word.upos in ("VERB", "AUX")
    tree.promote(word, preposition, "mark" if is_clause else "case")
    if word.head is None or word.deprel == "conj":
        return
    if word.head.upos in NOMINAL:
        word.deprel = "acl" if is_clause else "nmod"
    else:
        word.deprel = "advcl" if is_clause else "obl:agent" if word.deprel == "agent" else "obl"


def _lower_copula(tree: Tree, be: Word) -> None:
    predicates = tree.children(be, "attr", "acomp")
    if tree.children(be, "expl"):
        be.upos = "VERB"
        for subject in predicates:
            subject.deprel = "nsubj"
        return
    for deprel in ("obl", "advmod"):
        predicates = predicates or [word for word in tree.children(be, deprel) if word.index > be.index]
    if predicates:
        be.upos = "AUX"
        tree.promote(predicates[0], be, "cop")
