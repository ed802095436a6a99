from viscon.plan.analyses import DATA, Analysis, Step


class Dropped(Analysis):
    title = "What was dropped, and why"
    section, place = DATA, 20
    layout = "compute:lay_out"

    def table(self) -> Step:
        by_corpus = [corpus.dropped for corpus in self.plan.corpora.corpora]
        return Step("compute:list_dropped", {"dropped": [*by_corpus, self.paths.repeats(), *self.plan.vision.dropped]})
