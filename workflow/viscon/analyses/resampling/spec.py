from typing import Any

from viscon.plan.refits import Refit
from viscon.plan.steps import Files


class Resampling(Refit):
    title = "Other draws of the balanced sample"
    place = 30
    layout = "table:lay_out"

    def inputs(self, wildcards: Any) -> dict[str, Files]:
        vision = self.plan.vision
        return {"shares": self.paths.shares(wildcards.property), "indexes": vision.indexes, "dropped": vision.dropped}

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"cut": self.plan.config.cut, "draws": self.fits()}

    def fits(self) -> int:
        return self.plan.config.inference.draws
