from typing import Any

from viscon.domain.cell import Cell
from viscon.plan.analyses import GROUPS
from viscon.plan.refits import Refit
from viscon.plan.steps import Files
from viscon.plan.variables import compared_labels, lacks_variables


class AccuracyByLevel(Refit):
    title = "Accuracy at each level"
    section, place = GROUPS, 50
    layout = "table:lay_out"

    def variables(self) -> list[str]:
        return [name for name in self.plan.config.variables if name != "language"]

    def left_out(self) -> str | None:
        only_language = None if self.variables() else "Table 5 already has each language"
        return lacks_variables(self.plan) or only_language or super().left_out()

    def covered(self) -> list[Cell]:
        return self.plan.cells.monolingual

    def inputs(self, wildcards: Any) -> dict[str, Files]:
        vision, labels = self.plan.vision, compared_labels(self.plan, wildcards.property)
        return {"columns": self.paths.columns, "labels": labels, "indexes": vision.indexes, "dropped": vision.dropped}

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"variables": self.variables(), "cut": self.plan.config.cut}
