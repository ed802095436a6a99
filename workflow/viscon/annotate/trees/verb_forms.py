"""Decides which words of a caption are finite verbs and participles, in a language that a `Grammar` describes.

A tagger of running text expects a finite verb, and finds one in "flores lila" and "porta aperta".
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from viscon.annotate.trees.tree import Tree, Word
from viscon.annotate.trees.word_lists import listed

FINITE, PARTICIPLE, GERUND = "VerbForm=Fin", "Tense=Past|VerbForm=Part", "VerbForm=Ger"
NOUNS = ("NOUN", "PROPN")


@dataclass(frozen=True)
class Grammar:
    """Its lists in repairs/: verbs, verbs_or_nouns and intransitive_verbs (third person singular), and adjectives."""

    language: str
    auxiliaries: Mapping[str, str]  # each lemma's finite forms
    nonfinite_auxiliaries: Mapping[str, str]
    passive: Collection[str]  # the lemmas that make a passive with a participle
    copulas: Collection[str]
    doubtful: Collection[str]  # forms of auxiliaries that are other words too
    openers: Collection[str]  # of subordinate clauses
    articles: Collection[str]
    reflexives: Collection[str]
    of_and_with: Collection[str]  # prepositions whose phrase may well belong to a noun further back
    singular: Callable[[str], str]  # from a verb's third person plural
    participle: re.Pattern[str]
    gerund: re.Pattern[str]
    is_verb_final: bool = False  # in subordinate clauses

    def lists(self, name: str, word: Word) -> bool:
        text = word.text.lower().removesuffix("-se")
        return not listed(self.language, name).isdisjoint((text, self.singular(text)))


def spelled(words: str) -> frozenset[str]:
    return frozenset(words.split())


def lemma_of(word: Word, forms: Mapping[str, str]) -> str | None:
    return next((lemma for lemma, spelled in forms.items() if word.text.lower() in spelled.split()), None)


def is_finite(word: Word) -> bool:
    return FINITE in word.feats


def retag(tree: Tree, grammar: Grammar) -> None:
    for word in tree.words:
        text, before = word.text.lower(), tree.at(word.index - 1)
        in_noun_phrase = before.upos in ("DET", "ADP") and before.text.lower() not in grammar.reflexives
        if (lemma := lemma_of(word, grammar.auxiliaries)) and _is_auxiliary(tree, word, grammar):
            word.lemma = lemma
            _set_form(word, "AUX", FINITE)
        elif lemma is None and _is_finite(tree, word, in_noun_phrase, grammar):
            _set_form(word, "VERB", FINITE)
        elif (lemma := lemma_of(word, grammar.nonfinite_auxiliaries)) and word.upos in ("AUX", "VERB"):
            word.lemma, word.upos, word.feats = lemma, "AUX", "VerbForm=Inf"
        elif grammar.gerund.fullmatch(text) and (word.upos == "VERB" or before.upos == "AUX"):
            _set_form(word, "VERB", GERUND)
        elif word.index and not in_noun_phrase and _is_participle(word, before, grammar):
            _set_form(word, "VERB", PARTICIPLE)
        elif ("VerbForm=" in word.feats or word.upos in ("VERB", "AUX")) and "VerbForm=Inf" not in word.feats:
            word.upos, word.feats = "ADJ" if before.upos in (*NOUNS, "AUX") else "NOUN", ""
        # Which verbs are passive is decided anew, from their auxiliaries.
        word.feats = "|".join(feature for feature in word.feats.split("|") if feature != "Voice=Pass")
        if word.deprel in ("aux", "aux:pass", "cop") and word.upos != "AUX":
            word.deprel = "dep"
        elif word.deprel == "nsubj:pass":
            word.deprel = "nsubj"


def _set_form(word: Word, upos: str, form: str) -> None:
    word.upos, word.feats = upos, word.feats if form in word.feats else form


def _is_auxiliary(tree: Tree, word: Word, grammar: Grammar) -> bool:
    if word.text.lower() not in grammar.doubtful:
        return True
    if word.text != "a":
        return word.upos in ("AUX", "VERB")
    # French captions often have it for "à".
    after = tree.at(word.index + 1)
    is_perfect = grammar.participle.fullmatch(after.text) and after.text not in ("côté", "coté", "moitié", "proximité")
    return tree.at(word.index - 1).text == "y" or bool(is_perfect and after.upos in ("VERB", "AUX"))


def _is_finite(tree: Tree, word: Word, in_noun_phrase: bool, grammar: Grammar) -> bool:
    before, after = tree.at(word.index - 1), tree.at(word.index + 1)
    is_listed = grammar.lists("verbs", word)
    if before.upos == "AUX" and grammar.participle.fullmatch(word.text):
        return False
    if is_listed:
        return (not in_noun_phrase or is_finite(word)) and before.text not in ("te", "het")
    is_doubtful = grammar.lists("verbs_or_nouns", word)
    if in_noun_phrase or not word.index or not word.text.islower() or _is_adjective(word, grammar):
        return False
    if not is_doubtful and not is_finite(word):
        return False
    if after.text in grammar.articles or before.text.lower() in grammar.reflexives:
        return True
    marks = [other for other in tree.words[: word.index] if is_finite(other) or other.text in grammar.openers]
    if marks and not is_finite(marks[-1]) and (is_finite(word) or marks[-1] is before):  # a clause awaits its verb
        return True
    if before.upos in ("CCONJ", "PUNCT") or after.upos in ("CCONJ", "ADJ"):
        return False
    # A caption that spares the article of its first noun seldom has a finite verb.
    is_sentence = tree.words[0].upos in ("DET", "NUM")
    if is_doubtful:
        precedes_phrase = after.upos in ("ADP", "ADV") and after.text not in grammar.of_and_with
        if is_finite(word):
            return is_sentence or precedes_phrase or after.upos in (*NOUNS, "NUM")
        return is_sentence and precedes_phrase and not marks
    if grammar.participle.fullmatch(word.text):
        return False
    has_subject = any(child.index < word.index for child in tree.children(word, "nsubj"))
    is_plural = grammar.singular(word.text) != word.text and "Number=Plur" in word.feats
    return (has_subject and is_sentence and after.text not in grammar.of_and_with) or is_plural


def _is_adjective(word: Word, grammar: Grammar) -> bool:
    return word.text.lower().startswith(tuple(listed(grammar.language, "adjectives")))


def _is_participle(word: Word, before: Word, grammar: Grammar) -> bool:
    if not grammar.participle.fullmatch(word.text.lower()) or _is_adjective(word, grammar):
        return False
    if "VerbForm=Inf" in word.feats and before.upos != "AUX":
        return False
    return word.upos in ("VERB", "ADJ") or "VerbForm=Part" in word.feats or before.upos == "AUX"
