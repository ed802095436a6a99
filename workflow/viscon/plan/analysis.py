"""What the corpus analyses of a study rest on."""

from typing import Any

from viscon.core.errors import UserError, unknown_name
from viscon.plan.annotation import AnnotationPlan
from viscon.plan.cells import CellsPlan
from viscon.plan.corpora import CorporaPlan
from viscon.plan.study import Study
from viscon.plan.vision import VisionPlan

_SOURCE_LANGUAGE = "en"
_UNTRAINED = "none"
_NO_PICTURE = "No picture is described in two or more languages and belongs to this set."

SHEETS = {
    "numerals_always": {"title": "A numeral in every caption", "empty": _NO_PICTURE, "paired": False},
    "numerals_never": {"title": "A numeral in no caption", "empty": _NO_PICTURE, "paired": False},
    "numerals_disagree": {"title": "The languages differ on the number", "empty": _NO_PICTURE, "paired": False},
    "passive_pairs": {
        "title": "The highest P(pass), each beside the most similar picture that is never described in the passive",
        "empty": "No caption is passive.",
        "paired": True,
    },
}


class AnalysisPlan:
    def __init__(
        self, study: Study, corpora: CorporaPlan, annotation: AnnotationPlan, vision: VisionPlan, cells: CellsPlan
    ) -> None:
        self._study, self._corpora, self._annotation, self._cells = study, corpora, annotation, cells
        for figure in ("figure3", "figure4"):
            for name in study.config[figure]["properties"]:
                if name not in annotation.known:
                    raise UserError(f"{figure}.properties: {unknown_name('property', name, annotation.known)}")
        trained = [name for name in [*cells.table5_encoders, *vision.encoders] if name != _UNTRAINED]
        self.encoder: str = (trained or vision.encoders)[0]  # the one that chooses pictures to show
        self.features = vision.features(self.encoder)
        self.translated = [  # the properties of Figure 11
            name
            for name in annotation.properties
            if annotation.labels(name, "translated") and annotation.labels(name, "original", _SOURCE_LANGUAGE)
        ]

    def shares(self, properties: list[str]) -> list[str]:
        return [self._cells.shares(name) for name in properties]

    def figure_settings(self, figure: str) -> dict[str, Any]:
        """The config of Figure 3 or 4, with the user's own properties added."""
        settings: dict[str, Any] = self._study.config[figure]
        own = [entry["name"] for entry in self._study.config["properties"] if isinstance(entry, dict)]
        return settings | {"properties": list(dict.fromkeys([*settings["properties"], *own]))}

    def box_inputs(self, figure: str) -> dict[str, list[str]]:
        return {
            "shares": self.shares(self.figure_settings(figure)["properties"]),
            "objects": list(self._corpora.objects.values()),
        }

    def case_inputs(self, property: str) -> dict[str, Any]:
        return {"captions": self._cells.captions(), "labels": self._annotation.labels(property)}

    def translation_labels(self) -> dict[str, str]:
        """The label files of Figure 11, each with its property."""
        labels = self._annotation.labels
        return {
            path: name
            for name in self.translated
            for path in [*labels(name, "translated"), *labels(name, "original", _SOURCE_LANGUAGE)]
        }

    def compared_outputs(self) -> dict[str, str]:
        """The tables of the study that hold values which the paper prints too."""
        names = ["table1", "table2", "table3"]
        if self._corpora.pictures:
            names += ["table4", "table5"]
        if self.has_numerals:
            names += ["table6", "numerals_always", "numerals_disagree"]
        if self._corpora.objects:
            names.append("figure4")
        if self.translated:
            names.append("figure11")
        return {name: f"{self._study.dir}/{name}.csv" for name in names}

    def comparison_settings(self) -> dict[str, Any]:
        encoders = self._study.config["encoders"]
        return {
            "names": list(self.compared_outputs()),
            "languages": {name: self._annotation.languages(name) for name in self.partial_properties},
            "setup": {
                "parser": self._study.config["parser"],
                "pictured": [source.collection for source in self._corpora.pictures],
                "local_weights": [entry["name"] for entry in encoders if isinstance(entry, dict) and "path" in entry],
            },
            "about": self._study.about,
        }

    @property
    def partial_properties(self) -> list[str]:
        """Those for which the paper prints the share of ineligible captions."""
        return [name for name in ("verb", "tran") if name in self._annotation.properties]

    @property
    def has_numerals(self) -> bool:
        return "num" in self._annotation.properties
