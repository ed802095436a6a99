from viscon.plan.analyses import PREDICTION, Analysis, Step
from viscon.plan.steps import Files


class SampleSizes(Analysis):
    name = "table3"
    title = "Pictures after balancing"
    section, place = PREDICTION, 40
    layout, typeset = "compute:lay_out", True

    def table(self) -> Step:
        supported = self.plan.cells.supported
        inputs: dict[str, Files] = {
            "captions": self.paths.captions(),
            "sizes": {name: self.paths.sample_sizes(name) for name in supported},
        }
        return Step("compute:gather_sizes", inputs, {"supported": supported})
