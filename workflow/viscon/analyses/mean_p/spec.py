from viscon.plan.analyses import FREQUENCY, Analysis, Step
from viscon.plan.steps import Files


class MeanP(Analysis):
    name = "table2"
    title = "Mean P in each language"
    section, place = FREQUENCY, 10
    layout, typeset = "compute:lay_out", True

    def table(self) -> Step:
        supported = self.plan.cells.supported
        inputs: dict[str, Files] = {"captions": self.paths.captions(), "shares": self.plan.shares(supported)}
        return Step("compute:average_shares", inputs, {"supported": supported})
