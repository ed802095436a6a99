from viscon.plan.analyses import DATA, Analysis, Step


class PictureGroups(Analysis):
    title = "Pictures kept in one fold"
    section, place = DATA, 30
    layout = "compute:lay_out"

    def left_out(self) -> str | None:
        return self.plan.lacks_pictures()

    def table(self) -> Step:
        return Step("compute:list_groups", {"groups": self.paths.groups})
