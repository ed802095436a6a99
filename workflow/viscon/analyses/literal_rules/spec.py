from typing import Any

from viscon.plan.analyses import Analysis, Step
from viscon.plan.steps import Files


class LiteralRules(Analysis):
    title = "Labels on which the paper's literal rules differ"

    def table(self) -> Step:
        return Step("compute:count_differences", self._inputs, mem_mb=2000, local=False)

    def _inputs(self, wildcards: Any) -> dict[str, Files]:
        annotation = self.plan.annotation
        labels = {
            f"{corpus.name} {language} {name}": {
                rules: annotation.label_file(corpus, "original", language, name, literal=rules == "literal")
                for rules in ("default", "literal")
            }
            for name in filter(annotation.is_checkable, annotation.properties)
            for corpus in self.plan.corpora.corpora
            for language in corpus.languages()
            if annotation.supports(name, language)
        }
        return {"labels": labels}
