from typing import Any

from viscon.plan.analyses import Analysis, Step
from viscon.plan.steps import Files


class Repairs(Analysis):
    title = "Labels that the repairs of the parses change"

    def table(self) -> Step:
        return Step("compute:count_changes", self._inputs, mem_mb=2000, local=False)

    def _inputs(self, wildcards: Any) -> dict[str, Files]:
        annotation = self.plan.annotation
        labels = {
            f"{corpus.name} {language} {name}": {
                trees: annotation.label_file(corpus, "original", language, name, repairs=trees == "repaired")
                for trees in ("repaired", "bare")
            }
            for name in annotation.binary
            for corpus in self.plan.corpora.corpora
            for language in corpus.languages()
            if annotation.supports(name, language) and annotation.labeller(name, language).spacy_model
        }
        return {"labels": labels}
