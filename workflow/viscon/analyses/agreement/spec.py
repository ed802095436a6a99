from viscon.plan.analyses import LANGUAGES, Analysis, Part, Step


class Agreement(Analysis):
    title = "Agreement between languages"
    section, place = LANGUAGES, 20
    layout = "layout:all_properties"

    def properties(self) -> list[str]:
        return self.plan.annotation.properties

    def left_out(self) -> str | None:
        return self.plan.lacks_language_pair(self.properties())

    def table(self) -> Step:
        shares = self.plan.shares(self.properties())
        return Step("compute:write_agreement", {"shares": shares}, {"seed": self.plan.config.seed})

    def linked(self) -> list[str]:
        numerals = self.plan.analyses["table6"]
        return self.files() + ([] if numerals.left_out() else numerals.files())


class AgreementOnNumerals(Agreement):
    name = "table6"
    title = "Agreement on numerals"
    place = 10
    guide, layout, typeset = "table6.rst", "layout:table6", True

    def properties(self) -> list[str]:
        return ["num"]

    def left_out(self) -> str | None:
        return self.plan.lacks_property("num") or super().left_out()

    def parts(self) -> list[Part]:
        """Its rows are among those of every property."""
        return []
