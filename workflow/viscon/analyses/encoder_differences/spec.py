from viscon.plan.analyses import CONTROLS, Analysis, Step


class EncoderDifferences(Analysis):
    title = "Differences between encoders"
    section, place = CONTROLS, 20
    layout = "compute:lay_out"

    def left_out(self) -> str | None:
        return self.plan.lacks_pictures() or (
            None if len(self.plan.vision.encoders) > 1 else "the study has one encoder"
        )

    def table(self) -> Step:
        return Step("compute:write_differences", self.plan.cells.fitted(self.plan.cells.all))
