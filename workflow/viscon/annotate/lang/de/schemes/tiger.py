"""Maps the TIGER labels of spaCy's German models to Universal Dependencies."""

from viscon.annotate.trees.tree import NOMINAL, Tree, Word

_RELATIONS = {
    "ac": "case",
    "adc": "flat",
    "ag": "nmod",
    "ams": "obl",
    "app": "appos",
    "avc": "fixed",
    "cc": "obl",
    "cd": "cc",
    "cj": "conj",
    "cm": "case",
    "cp": "mark",
    "cvc": "obl",
    "da": "obl:arg",
    "dm": "discourse",
    "ep": "expl",
    "ju": "cc",
    "ng": "advmod",
    "nmc": "compound",
    "oa": "obj",
    "oa2": "obj",
    "og": "obl:arg",
    "op": "obl",
    "par": "parataxis",
    "pd": "xcomp",
    "pg": "nmod",
    "ph": "expl",
    "pm": "mark",
    "pnc": "flat",
    "rc": "acl:relcl",
    "re": "ccomp",
    "rs": "ccomp",
    "sb": "nsubj",
    "sbp": "obl:agent",
    "sp": "nsubj",
    "svp": "compound:prt",
    "uc": "flat",
    "vo": "vocative",
}
_NOUN_KERNEL = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "NOUN": "appos", "PROPN": "appos", "PRON": "det"}


def to_universal(tree: Tree) -> None:
    for word in tree.words:
        if word.deprel == "cd":
            for conjunct in tree.children(word, "cj"):
                conjunct.head = word.head
        elif word.xpos.startswith("AP") or word.upos == "ADP":
            _lower_preposition(tree, word)
    for word in reversed(tree.words):
        if word.xpos.startswith(("VA", "VM")):
            _lower_auxiliary(tree, word)
    relations = [_relation(tree, word) for word in tree.words]
    for word, relation in zip(tree.words, relations, strict=True):
        word.deprel = relation
    tree.flatten_conjuncts()


def _lower_preposition(tree: Tree, preposition: Word) -> None:
    kernel = tree.children(preposition, "nk")
    if kernel:
        noun = next((word for word in kernel if word.upos in ("NOUN", "PROPN")), kernel[-1])
        tree.promote(noun, preposition, "case")


def _lower_auxiliary(tree: Tree, verb: Word) -> None:
    """TIGER makes an auxiliary the head of its main verb. One without a main verb is a copula or a full verb."""
    verb.upos = "AUX"
    main_verbs = [word for word in tree.children(verb, "oc", "pd") if word.xpos.endswith(("PP", "INF"))]
    main_verbs = [word for word in main_verbs if not tree.children(word, "pm")]
    predicates = tree.children(verb, "pd") if verb.lemma == "sein" else []
    if main_verbs:
        is_passive = main_verbs[0].xpos == "VVPP" and (verb.lemma == "werden" or main_verbs[0].deprel == "pd")
        tree.promote(main_verbs[0], verb, "aux:pass" if is_passive else "aux")
    elif predicates:
        tree.promote(predicates[0], verb, "cop")
    else:
        verb.upos = "VERB"


def _relation(tree: Tree, word: Word) -> str:
    if word.deprel == "nk":
        return _NOUN_KERNEL.get(word.upos, "advmod")
    if word.deprel in ("mo", "mnr", "oc") and word.head is not None:
        under_noun = word.head.upos in NOMINAL and not tree.children(word.head, "cop")
        if word.upos == "VERB" or tree.children(word, "cop"):
            if under_noun:
                return "acl"
            return "advcl" if word.deprel != "oc" else "ccomp" if tree.children(word, "sb") else "xcomp"
        if word.upos in NOMINAL:
            return "nmod" if under_noun else "obl"
        return "advmod"
    if word.deprel == "sb" and word.head is not None and tree.children(word.head, "aux:pass"):
        return "nsubj:pass"
    return _RELATIONS.get(word.deprel, word.deprel)
