from viscon.plan.analyses import CaseStudy, Step


class NumeralSet(CaseStudy):
    empty = "No picture is described in two or more languages and belongs to this set."

    def left_out(self) -> str | None:
        return self.plan.lacks_property("num") or self.plan.lacks_language_pair(["num"])

    def table(self) -> Step:
        settings = {"kind": self.name.removeprefix("numerals_"), "seed": self.plan.config.seed}
        return Step("compute:write_set", self.labelled("num"), settings, {"cases": self.cases})


class Always(NumeralSet):
    name, title, place = "numerals_always", "A numeral in every caption", 10


class Never(NumeralSet):
    name, title, place = "numerals_never", "A numeral in no caption", 20


class Disagreement(NumeralSet):
    name, title, place = "numerals_disagree", "The languages differ on the number", 30
