from viscon.plan.analyses import Step
from viscon.plan.variables import ByLevel


class Groups(ByLevel):
    title = "Levels compared on the same pictures"
    place = 20

    def table(self) -> Step:
        return super().table().with_settings(seed=self.plan.config.seed)
