"""The parts of report.html, and which of them a study has data for."""

from pathlib import Path
from typing import Any, NamedTuple

from viscon.core.locations import ROOT
from viscon.plan.analysis import SHEETS, AnalysisPlan
from viscon.plan.annotation import AnnotationPlan
from viscon.plan.catalogue import catalogue
from viscon.plan.cells import MULTILINGUAL, Cell, CellsPlan
from viscon.plan.corpora import CorporaPlan
from viscon.plan.study import Study

TEXTS = ROOT / "workflow" / "report"

_NO_PICTURES = "the study has no pictures (config: images)"
_NO_BOXES = "no collection has boxes (config: objects)"
_ONE_LANGUAGE = "no collection is labelled in two languages"
_NO_TRANSLATIONS = "the study has no translations beside English captions"


class Part(NamedTuple):
    name: str
    title: str
    guide: str  # the file in workflow/report that says how to read it
    source: str  # the file that the page shows, in the study's folder
    files: list[str]  # the targets that hold it
    left_out: str | None


def _table(name: str, title: str, left_out: str | None = None) -> Part:
    suffixes = ("csv", "md", "tex") if name.startswith("table") else ("csv",)
    return Part(name, title, name, f"{name}.csv", [f"{name}.{suffix}" for suffix in suffixes], left_out)


def _figure(name: str, title: str, left_out: str | None) -> Part:
    return Part(name, title, name, f"{name}.png", [f"{name}.{suffix}" for suffix in ("pdf", "png", "csv")], left_out)


def _sheet(name: str, left_out: str | None) -> Part:
    files = [f"{name}.{suffix}" for suffix in ("csv", "pdf", "png")]
    return Part(name, str(SHEETS[name]["title"]), "sheet", f"cases/{name}.parquet", files, left_out)


class ReportPlan:
    def __init__(
        self, study: Study, corpora: CorporaPlan, annotation: AnnotationPlan, cells: CellsPlan, analysis: AnalysisPlan
    ) -> None:
        self._study, self._corpora, self._annotation = study, corpora, annotation
        self._cells, self._analysis = cells, analysis
        self._sections = self._lay_out()
        shown = [part for parts in self._sections.values() for part in parts if not part.left_out]
        self.sources = [f"{study.dir}/{part.source}" for part in shown]
        self.targets = list(dict.fromkeys(f"results/{file}" for part in shown for file in part.files))
        self.texts: list[Path] = [TEXTS / "report.html.j2", *sorted({TEXTS / f"{part.guide}.rst" for part in shown})]

    def example_predictions(self, property: str) -> str:
        return self._cells.predictions(Cell(self._analysis.encoder, MULTILINGUAL, property))

    def settings(self) -> dict[str, Any]:
        parts = [{"section": title, **part._asdict()} for title, parts in self._sections.items() for part in parts]
        return {"parts": parts, "facts": self._facts(), "about": self._study.about}

    def _lay_out(self) -> dict[str, list[Part]]:
        properties = self._annotation.properties
        pictures = None if self._corpora.pictures else _NO_PICTURES
        boxes = None if self._corpora.objects else _NO_BOXES
        languages = None if any(map(self._is_compared, properties)) else _ONE_LANGUAGE
        numerals = self._lacks("num") or (None if self._is_compared("num") else _ONE_LANGUAGE)
        translations = None if self._analysis.translated else _NO_TRANSLATIONS
        encoders = None if len(self._study.config["encoders"]) > 1 else "the study has one encoder"
        spoken = None if any(len(codes) > 1 for codes in self._cells.supported.values()) else _ONE_LANGUAGE
        examples = [
            Part(f"examples_{name}", f"Examples for {name}", "examples", f"cases/examples/{name}.parquet", [], pictures)
            for name in properties
            if self._annotation.languages(name)
        ]
        return {
            "The data": [
                _table("table1", "Table 1. Corpora"),
                _table("dropped", "What was dropped, and why"),
                _table("picture_groups", "Pictures kept in one fold", pictures),
            ],
            "How often each property occurs": [
                _table("table2", "Table 2. Mean P (images)"),
                _table("reliability", "Reliability of P"),
            ],
            "Does the picture predict the property?": [
                _table("table3", "Table 3. Images after balancing"),
                _table("table4", "Table 4. Multilingual accuracy", pictures),
                _table("table5", "Table 5. Monolingual accuracy", pictures),
                _figure("significance", "Accuracy with intervals", pictures),
                _table("significance", "Tests against chance", pictures)._replace(name="tests"),
            ],
            "Controls": [
                _table("baselines", "Simple baselines", pictures),
                _table("encoder_differences", "Differences between encoders", pictures or encoders),
                _table("resampling", "Other down-samplings", pictures),
                _figure("learning_curves", "Learning curves", pictures),
                _table("mlp", "Neural classifiers", pictures),
            ],
            "Do the languages agree?": [
                _table("table6", "Table 6. Agreement on numerals", numerals),
                _table("agreement", "Agreement on every property", languages),
                _figure("transfer", "Transfer between languages", pictures or spoken),
                _figure("figure11", "Figure 11. Translations", translations),
            ],
            "What is in the picture": [
                _figure("figure3", "Figure 3. Kinds of object", boxes),
                _figure("figure4", "Figure 4. Numbers of objects", boxes),
            ],
            "Where the classifier is surest and most wrong": examples,
            "Case studies": [
                *(_sheet(f"numerals_{kind}", numerals) for kind in ("always", "never", "disagree")),
                _sheet("passive_pairs", self._lacks("pass") or pictures),
            ],
            "Beside the paper": [_table("comparison", "Printed and computed values")],
        }

    def _lacks(self, property: str) -> str | None:
        is_labelled = property in self._annotation.properties and self._annotation.languages(property)
        return None if is_labelled else f"the study does not label {property}"

    def _is_compared(self, property: str) -> bool:
        """Whether a collection may be labelled in two languages. A table's languages show only when it is read."""
        labelled = {
            (corpus.collection, language)
            for corpus in self._corpora.corpora
            for language in corpus.languages("original")
            if self._annotation.supports(property, language)
        }
        return len(labelled) > len({collection for collection, _ in labelled})

    def _facts(self) -> dict[str, Any]:
        config, annotation = self._study.config, self._annotation
        settings = {"Seed": str(self._study.seed)}
        if any(
            annotation.labeller(name, language).method.parse
            for name in annotation.properties
            for language in annotation.languages(name)
        ):
            settings["Parser"] = config["parser"]
        if self._corpora.pictures:
            names = [entry if isinstance(entry, str) else entry["name"] for entry in config["encoders"]]
            listed = ", ".join("none (random weights, as a control)" if name == "none" else name for name in names)
            settings["Picture encoders"] = f"{listed}; the examples are chosen by {self._analysis.encoder}"
        sources = {
            spec["name"]: _credit(catalogue(section).get(spec["name"]))
            for section in ("objects", "corpora")
            for spec in config[section]
        }
        properties = [
            {"name": name, "description": annotation.describe(name), "languages": annotation.languages(name)}
            for name in annotation.properties
        ]
        return {"settings": settings, "properties": properties, "sources": dict(sorted(sources.items()))}


def _credit(entry: dict[str, str] | None) -> str:
    return f"{entry['citation']}. Licence: {entry['licence']}." if entry else "The study's own."
