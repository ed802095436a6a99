"""The cells of Tables 4 and 5, and where their files go."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from viscon.core.errors import UserError, unknown_name
from viscon.plan.annotation import AnnotationPlan
from viscon.plan.corpora import CorporaPlan
from viscon.plan.study import SHARED, Study
from viscon.plan.vision import VisionPlan

MULTILINGUAL = "mul"


class Cell(NamedTuple):
    encoder: str
    language: str
    property: str


class CellsPlan:
    def __init__(self, study: Study, corpora: CorporaPlan, annotation: AnnotationPlan, vision: VisionPlan) -> None:
        self._study, self._vision = study, vision
        self._svm = study.config["svm"]
        self.table5_encoders: list[str] = study.config.get("table5_encoders", list(vision.encoders))
        for encoder in self.table5_encoders:
            if encoder not in vision.encoders:
                raise UserError(f"table5_encoders: {unknown_name('encoder', encoder, vision.encoders)}")
        self.supported = {name: list(annotation.languages(name)) for name in annotation.properties}
        self.multilingual = [
            Cell(encoder, MULTILINGUAL, name)
            for encoder in vision.encoders
            for name, languages in self.supported.items()
            if languages
        ]
        self.monolingual = [
            Cell(encoder, language, name)
            for encoder in self.table5_encoders
            for name, languages in self.supported.items()
            for language in languages
        ]
        self.all = self.multilingual + self.monolingual
        self.groups = f"{study.dir}/pictures/groups.parquet"
        self.finds_near_copies = bool(study.config["near_copies"] and corpora.pictures)
        self.scenes = [
            f"{SHARED}/corpora/{corpus.key}/scenes.parquet"
            for corpus, spec in zip(corpora.corpora, study.config["corpora"], strict=True)
            if "scene" in spec.get("columns", {})
        ]
        self.size: int = sum(source.size for source in corpora.pictures)
        self.tabular_mem_mb: float = 500 + sum(corpus.size for corpus in corpora.corpora) / 1000

    def captions(self, origin: str = "original") -> str:
        return f"{self._study.dir}/captions/{origin}.parquet"

    def shares(self, property: str) -> str:
        return f"{self._study.dir}/shares/{property}.parquet"

    def sample(self, language: str, property: str) -> str:
        return f"{self._study.dir}/samples/{language}/{property}.parquet"

    def sample_size(self, language: str, property: str) -> str:
        return f"{self._study.dir}/samples/{language}/{property}.size"

    def predictions(self, cell: Cell) -> str:
        return f"{self._study.dir}/predictions/{cell.encoder}/{cell.language}/{cell.property}.parquet"

    def all_predictions(self, cells: Iterable[Cell]) -> list[str]:
        return [self.predictions(cell) for cell in cells]

    def table_settings(self, multilingual: bool) -> dict[str, Any]:
        return {
            "multilingual": multilingual,
            "cells": self.multilingual if multilingual else self.monolingual,
            "encoders": self._vision.encoders if multilingual else self.table5_encoders,
            "has_pictures": bool(self._vision.indexes),
        }

    def images(self, cell: Cell) -> int:
        """The size of the cell's sample once it is drawn, and an upper bound until then."""
        try:
            return int(Path(self.sample_size(cell.language, cell.property)).read_text())
        except FileNotFoundError:
            return self.size

    def is_large(self, cell: Cell) -> bool:
        """Whether the cell is worth a GPU."""
        return bool(self._svm["engine"] == "viscon" and self.images(cell) >= self._svm["gpu_from"])

    def fit_threads(self, cell: Cell) -> int:
        """A small fit spends its time loading torch, which more threads do not shorten."""
        return 8 if self.images(cell) >= 10_000 else 1

    def fit_mem_mb(self, cell: Cell) -> float:
        images = self.images(cell)
        rows_mb = images * self._vision.dimensions(cell.encoder) * 4 / 1e6
        return 1000 + 4 * rows_mb + min(self._svm["memory_mb"], 12 * images**2 / 1e6)

    def fit_minutes(self, cell: Cell) -> float:
        """A generous estimate: a fit takes some twenty passes over the matrix of distances."""
        flop = 20 * 2 * self.images(cell) ** 2 * self._vision.dimensions(cell.encoder)
        on_gpu = self._study.has_gpu and self.is_large(cell)
        per_second = 1e10 if self._svm["engine"] == "sklearn" else 1e13 if on_gpu else 2e11
        return 5 + flop / per_second / 60
