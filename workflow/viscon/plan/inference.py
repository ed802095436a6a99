"""The jobs of the statistics that refit a classifier. Each job covers the cells of one property."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from viscon.plan.cells import Cell, CellsPlan
from viscon.plan.code import code_digest
from viscon.plan.study import SHARED, Study
from viscon.plan.vision import VisionPlan

TABLES = ("significance", "encoder_differences", "resampling", "baselines", "transfer", "learning_curves", "mlp")


def floor_warning(study: Study, cells: CellsPlan, languages: Collection[str]) -> str | None:
    """What the user's cap on permutations does to the tests, in a study that has captions in `languages`."""
    cap = study.config["inference"].get("permutations")
    if cap is None:
        return None
    spoken = {name: [code for code in codes if code in languages] for name, codes in cells.supported.items()}
    tests = sum(cell.language in languages for cell in cells.monolingual) + sum(
        len(spoken[cell.property]) > (cell.encoder in cells.table5_encoders) for cell in cells.multilingual
    )
    floor = f"`inference.permutations: {cap}` puts the floor of p at {1 / (cap + 1):.2g}."
    if cap >= 20 * tests:
        return floor
    return (
        f"{floor} Among {tests} tests, a lone true effect then gets a corrected p of {min(tests / (cap + 1), 1):.2g} "
        f"at best, which is not significant. Remove the setting, or raise it to {20 * tests} or more."
    )


class InferencePlan:
    def __init__(self, study: Study, vision: VisionPlan, cells: CellsPlan, env: str) -> None:
        self._study, self._vision, self._cells = study, vision, cells
        self.settings: dict[str, int] = study.config["inference"]
        self.permutations = {
            "permutations": self.settings.get("permutations"),
            "images": self.settings["permutation_images"],
        }
        self.tables = {name: f"{study.dir}/{name}.csv" for name in TABLES}
        self.colours = [
            f"{SHARED}/colours/{key}/{shard}.npy"
            for key, source in vision.sources.items()
            for shard in range(source.shards)
        ]
        self._refits = {
            "store": f"{SHARED}/refits",
            "solver": code_digest("viscon.classify.inference.refits", Path(env)),
            "memory_mb": study.config["svm"]["memory_mb"],
        }

    def part(self, analysis: str, property: str = "{property}") -> str:
        return f"{self._study.dir}/inference/{analysis}/{property}.parquet"

    def parts(self, analysis: str) -> list[str]:
        if analysis == "mlp":
            return [self.part(f"mlp/{cell.encoder}", cell.property) for cell in self._cells.multilingual]
        return [self.part(analysis, name) for name in dict.fromkeys(cell.property for cell in self._covered(analysis))]

    def cells(self, analysis: str, property: str | None) -> list[Cell]:
        """Those of one property, or with None of all."""
        return [cell for cell in self._covered(analysis) if property in (None, cell.property)]

    def inputs(self, cells: Iterable[Cell]) -> list[str]:
        """The files that `files` names."""
        paths = (path for f in self.files(cells) for path in (f["predictions"], f["groups"], *f["features"]))
        return list(dict.fromkeys(paths))

    def files(self, cells: Iterable[Cell]) -> list[dict[str, Any]]:
        return [
            cell._asdict()
            | {"predictions": self._cells.predictions(cell), "features": self._vision.features(cell.encoder)}
            | {"groups": self._cells.groups}
            for cell in cells
        ]

    def job(self, analysis: str, property: str | None, **settings: Any) -> dict[str, Any]:
        """The settings of a step that refits SVMs."""
        cells = self.files(self.cells(analysis, property))
        return {"cells": cells, "refits": self._refits, "seed": self._study.seed, **settings}

    def threads(self, property: str | None) -> int:
        return max(map(self._cells.fit_threads, self.cells("any", property)), default=1)

    def mem_mb(self, property: str | None) -> float:
        """Transfer holds the rows of all languages at once."""
        images = min(self._cells.size, 4 * self.settings["max_images"])
        dimensions = max((self._vision.dimensions(cell.encoder) for cell in self.cells("any", property)), default=0)
        rows_mb = images * dimensions * 4 / 1e6
        return 1000 + self._cells.tabular_mem_mb + 4 * rows_mb + min(self._refits["memory_mb"], 12 * images**2 / 1e6)

    def minutes(self, property: str | None, refits: float, images: int | None = None) -> float:
        """A generous estimate for `refits` cross-validations of each cell, at 0.1 s for 1,000 images."""
        sizes = (min(self._cells.images(c), images or self.settings["max_images"]) for c in self.cells("any", property))
        return 5 + refits * sum(0.1 * (size / 1000) ** 2 for size in sizes) / 60

    def _covered(self, analysis: str) -> list[Cell]:
        return self._cells.monolingual if analysis == "transfer" else self._cells.all
