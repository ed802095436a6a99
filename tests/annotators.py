"""Builds annotators and plans as the workflow does."""

from functools import cache

from viscon.annotate.texts import label_texts
from viscon.plan.annotation import AnnotationPlan
from viscon.plan.corpora import CorporaPlan
from viscon.plan.parsing import ParsingPlan
from viscon.plan.study import Study


def plans(**config):
    study = Study({"corpora": [{"name": "demo"}], **config})
    corpora = CorporaPlan(study)
    parsing = ParsingPlan(study, corpora)
    return study, corpora, parsing, AnnotationPlan(study, corpora, parsing)


def planned(**config):
    return plans(**config)[-1]


def labelling(labeller):
    """A function from a text, and its tokens if needed, to the Label."""
    return lambda text, tokens=(): label_texts(labeller, [text], [tokens])[0]


@cache
def builtin(property, language, literal=False):
    return labelling(planned().labeller(property, language, literal))
