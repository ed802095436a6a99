from viscon.plan.analyses import LANGUAGES, Analysis, Step

_FEWEST_LANGUAGES = 5  # the table of agreement shows fewer well enough


class Atlas(Analysis):
    title = "Which languages agree"
    section, place = LANGUAGES, 25
    drawing = "figure:plot"

    def left_out(self) -> str | None:
        if len(self.plan.corpora.languages) < _FEWEST_LANGUAGES:
            return f"the study has fewer than {_FEWEST_LANGUAGES} languages"
        return self.plan.lacks_language_pair(self.plan.annotation.properties)

    def table(self) -> Step:
        shares = self.plan.shares(self.plan.annotation.properties)
        return Step("compute:write_atlas", {"shares": shares}, {"seed": self.plan.config.seed})
