from typing import Any

from viscon.plan.refits import Refit
from viscon.plan.steps import Files


class Baselines(Refit):
    title = "Simple baselines"
    place = 10
    layout = "table:lay_out"

    def inputs(self, wildcards: Any) -> dict[str, Files]:
        objects = list(self.plan.corpora.objects.values())
        columns = {"columns": self.paths.columns} if self.plan.config.variables else {}
        return {"captions": self.paths.captions(), "colours": self.plan.vision.colours, "objects": objects, **columns}

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"variables": self.plan.config.variables}
