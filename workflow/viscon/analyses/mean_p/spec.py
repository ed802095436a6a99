from viscon.annotate.accuracy import BY_LANGUAGE, UNMEASURED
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
        return Step("compute:average_shares", inputs, lambda w: {"supported": supported, "notes": self._notes()})

    def _notes(self) -> list[str]:
        annotation, notes = self.plan.annotation, []
        for name in annotation.binary:
            ruled = [code for code in annotation.languages(name) if not annotation.labeller(name, code).column]
            found = {code: annotation.accuracy(name, code) for code in ruled}
            if scores := [f"{code} {score.text if score else UNMEASURED}" for code, score in found.items()]:
                notes.append(f"Right labels for {name} (model-labelled sheets): {'; '.join(scores)}.")
        differs = any(len(self.plan.cells.supported.get(name, ())) > 1 for name in ("pass", "tran"))
        return [*notes, BY_LANGUAGE] if differs else notes
