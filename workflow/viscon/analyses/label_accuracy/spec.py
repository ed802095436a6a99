from collections.abc import Collection
from typing import Any

from viscon.annotate.accuracy import UNMEASURED
from viscon.plan.analyses import DATA, Analysis, Step


class LabelAccuracy(Analysis):
    title = "How often the labels are right"
    section, place = DATA, 80
    layout = "compute:lay_out"

    def table(self) -> Step:
        return Step("compute:write_accuracy", {"captions": self.paths.captions()}, lambda w: {"rows": self._rows()})

    def warnings(self, languages: Collection[str]) -> list[str]:
        by_language: dict[str, list[dict[str, Any]]] = {}
        for row in self._rows():
            if row["language"] in languages:
                by_language.setdefault(row["language"], []).append(row)
        lines = []
        for code, rows in by_language.items():
            lines.append(f"{code}: " + "; ".join(f"{row['property']} {row['note']}" for row in rows))
            lines += {f"{code}: parsed by {row['model']}" for row in rows if row["model"]}
        return ["Right labels on blind sheets, which a language model labelled:", *lines] if lines else []

    def _rows(self) -> list[dict[str, Any]]:
        annotation, rows = self.plan.annotation, []
        for language in self.plan.corpora.languages:
            for name in annotation.binary:
                if not annotation.supports(name, language) or (labeller := annotation.labeller(name, language)).column:
                    continue
                found = annotation.accuracy(name, language)
                counts = found._asdict() if found else {}
                model = self.plan.parsing.model_note(language) if labeller.method.parse else None
                note = found.text if found else UNMEASURED
                rows.append({"language": language, "property": name, **counts, "model": model, "note": note})
        return rows
