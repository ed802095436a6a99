from viscon.plan.analyses import FREQUENCY, Analysis, Step


class Reliability(Analysis):
    title = "Reliability of P"
    section, place = FREQUENCY, 20
    layout = "compute:lay_out"

    def table(self) -> Step:
        shares = self.plan.shares(self.plan.annotation.properties)
        return Step("compute:write_reliability", {"shares": shares}, {"seed": self.plan.config.seed})
