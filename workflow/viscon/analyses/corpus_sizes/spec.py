from viscon.plan.analyses import DATA, Analysis, Step


class CorpusSizes(Analysis):
    name = "table1"
    title = "Corpora"
    section, place = DATA, 10
    layout, typeset = "layout:lay_out", True

    def table(self) -> Step:
        corpora = self.plan.corpora.corpora
        read = [corpus.captions(origin) for corpus in corpora for origin in ("original", "translated")]
        return Step("compute:count_corpora", {"read": read, "kept": self.paths.captions()})
