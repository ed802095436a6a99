"""The analyses that compare the levels of a study's variables."""

from typing import TYPE_CHECKING

from viscon.plan.analyses import GROUPS, Analysis, Step
from viscon.plan.steps import Files

if TYPE_CHECKING:
    from viscon.plan.plan import Plan


def lacks_variables(plan: "Plan") -> str | None:
    return None if plan.config.variables else "the study names nothing to compare by (config: variables)"


def compared_labels(plan: "Plan", property: str) -> list[str]:
    """Translations are labelled only if they are compared with the originals."""
    origins = ["original", "translated"] if "origin" in plan.config.variables else ["original"]
    return [file for origin in origins for file in plan.annotation.labels(property, origin)]


class ByLevel(Analysis):
    """Its table is made by `compute:write_NAME`, from the captions' columns and every property's labels."""

    section = GROUPS
    layout = "layout:lay_out"

    def left_out(self) -> str | None:
        return lacks_variables(self.plan)

    def table(self) -> Step:
        plan = self.plan
        labels = {name: compared_labels(plan, name) for name in plan.annotation.properties}
        inputs: dict[str, Files] = {"columns": self.paths.columns, "labels": labels}
        return Step(f"compute:write_{self.name}", inputs, {"variables": plan.config.variables}, env="analysis")
