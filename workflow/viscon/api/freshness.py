"""Whether a study's captions, parses and labels still hold, by their records. Snakemake takes seconds to say so."""

from collections.abc import Iterator
from typing import NamedTuple

from viscon.annotate.registry import Labeller
from viscon.plan.annotation import ENV, LABELLING
from viscon.plan.corpora import Corpus
from viscon.plan.envs import conda_env
from viscon.plan.plan import Plan
from viscon.plan.records import Record, is_made_from
from viscon.plan.steps import Tracked


class LabelJob(NamedTuple):
    corpus: Corpus
    labeller: Labeller
    tokens: list[str]
    out: str

    @property
    def inputs(self) -> dict[str, list[str]]:
        return {"captions": [self.corpus.captions()], "tokens": self.tokens}

    def has_inputs(self) -> bool:
        captions = self.corpus.captions()
        parsed = (is_made_from(shard, [captions]) for shard in self.tokens)
        return is_made_from(captions, self.corpus.sources) and all(parsed)

    def is_done(self) -> bool:
        if self.labeller.column:
            return False
        tracked = Tracked(LABELLING, self.labeller.settings, tuple(self.labeller.depends), None)
        return Record(tracked, conda_env(ENV), self.inputs, [self.out]).objection() is None


def label_jobs(plan: Plan, property: str) -> Iterator[LabelJob]:
    """The jobs that label the original captions."""
    annotation = plan.annotation
    for language in annotation.languages(property):
        labeller = annotation.labeller(property, language)
        for corpus in plan.corpora.corpora:
            if language in corpus.languages():
                tokens = plan.parsing.tokens(corpus, "original", language) if labeller.method.parse else []
                yield LabelJob(corpus, labeller, tokens, annotation.label_file(corpus, "original", language, property))


def has_pooled_captions(plan: Plan) -> bool:
    corpora = plan.corpora.corpora
    is_read = all(is_made_from(corpus.captions(), corpus.sources) for corpus in corpora)
    return is_read and is_made_from(plan.paths.captions(), [corpus.captions() for corpus in corpora])


def follows_labels(plan: Plan, file: str, properties: list[str]) -> bool:
    """Whether the file was made from the captions and the labels that a run would have now."""
    jobs = [job for name in properties for job in label_jobs(plan, name)]
    return (
        is_made_from(file, [plan.paths.captions(), *(job.out for job in jobs)])
        and has_pooled_captions(plan)
        and all(job.has_inputs() and job.is_done() for job in jobs)
    )
