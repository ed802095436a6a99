from viscon.domain.cell import MULTILINGUAL
from viscon.plan.analyses import PREDICTION, Analysis, Step


class Cuts(Analysis):
    title = "What counts as a high P"
    section, place = PREDICTION, 35
    layout = "compute:lay_out"

    def left_out(self) -> str | None:
        return self.plan.lacks_pictures()

    def table(self) -> Step:
        samples = {
            name: {code: self.paths.sample(code, name) for code in [MULTILINGUAL, *languages]}
            for name, languages in self.plan.cells.supported.items()
            if languages
        }
        return Step("compute:write_cuts", {"samples": samples})
