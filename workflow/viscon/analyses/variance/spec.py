from viscon.plan.analyses import GROUPS, Analysis, Step
from viscon.plan.steps import Files


class Variance(Analysis):
    title = "The picture's and the speaker's part"
    section, place = GROUPS, 40
    layout = "table:lay_out"

    def left_out(self) -> str | None:
        return None if self.plan.corpora.has_participants else "no table names participants"

    def table(self) -> Step:
        plan, annotation = self.plan, self.plan.annotation
        labels = {name: annotation.labels(name) for name in annotation.properties}
        inputs: dict[str, Files] = {"columns": self.paths.columns, "labels": labels}
        size = sum(corpus.size for corpus in plan.corpora.corpora)
        return Step(
            "compute:write_variance",
            inputs,
            env="r",
            local=False,
            mem_mb=1500 + size / 100,
            minutes=10 + len(labels) * size / 10_000,
            depends=[self.folder().parent / "models/fit.R"],
        )
