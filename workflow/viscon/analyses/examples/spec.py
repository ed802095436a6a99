from typing import Any

from viscon.domain.cell import MULTILINGUAL, Cell
from viscon.plan.analyses import EXAMPLES, Analysis, Part, Step
from viscon.plan.steps import Files
from viscon.report.names import property_name


class Examples(Analysis):
    title = "Examples"
    section = EXAMPLES

    def left_out(self) -> str | None:
        return self.plan.lacks_pictures()

    def table(self) -> None:
        return None

    def files(self) -> list[str]:
        return []

    def preparation(self) -> dict[str, Step]:
        outputs = {"cases": self.paths.cases("examples/{property}")}
        return {"report_examples": Step("compute:write_examples", self._inputs, outputs=outputs)}

    def parts(self) -> list[Part]:
        return [
            Part(f"examples_{name}", property_name(name), {"cases": self.paths.cases(f"examples/{name}")})
            for name, languages in self.plan.cells.supported.items()
            if languages
        ]

    def _inputs(self, wildcards: Any) -> dict[str, Files]:
        cell = Cell(self.plan.cells.leading_encoder, MULTILINGUAL, wildcards.property)
        return {
            "predictions": self.paths.predictions(*cell),
            "captions": self.paths.captions(),
            "labels": self.plan.annotation.labels(cell.property),
        }
