from viscon.plan.analyses import LANGUAGES, Analysis, Step
from viscon.plan.steps import Files


class Translations(Analysis):
    name = "figure11"
    title = "Translations"
    section, place = LANGUAGES, 40
    drawing = "figure:plot"

    def labels(self) -> dict[str, list[str]]:
        """For each property that has both, the labels of the translations and of the English originals."""
        annotation, found = self.plan.annotation, {}
        for name in annotation.binary:
            translated = annotation.labels(name, "translated")
            if translated and (english := annotation.labels(name, "original", "en")):
                found[name] = translated + english
        return found

    def left_out(self) -> str | None:
        return None if self.labels() else "the study has no translations beside English captions"

    def table(self) -> Step:
        labels = self.labels()
        captions = {"originals": self.paths.captions(), "translations": self.paths.captions("translated")}
        inputs: dict[str, Files] = {**captions, "shares": self.plan.shares(labels), "labels": labels}
        return Step("compute:write_figure11", inputs, {"seed": self.plan.config.seed})
