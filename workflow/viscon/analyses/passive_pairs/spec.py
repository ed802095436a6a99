from viscon.plan.analyses import CaseStudy, Step


class PassivePairs(CaseStudy):
    title = "Pictures that draw the passive, and similar ones that do not"
    empty, paired = "No caption is passive.", True

    def left_out(self) -> str | None:
        return self.plan.lacks_property("pass") or self.plan.lacks_pictures()

    def table(self) -> Step:
        encoder = self.plan.cells.leading_encoder
        features = self.plan.vision.features(encoder)
        inputs = {**self.labelled("pass"), "features": features}
        return Step("compute:write_pairs", inputs, {"encoder": encoder if features else None}, {"cases": self.cases})
