from viscon.plan.analyses import PREDICTION, Analysis, Step


class Multilingual(Analysis):
    name = "table4"
    title = "Accuracy with all languages pooled"
    section, place = PREDICTION, 20
    guide, layout, typeset = "table4.rst", "layout:table4", True
    multilingual = True

    def left_out(self) -> str | None:
        return self.plan.lacks_pictures()

    def table(self) -> Step:
        plan, cells = self.plan, self.plan.cells
        predictions = cells.predictions(cells.multilingual if self.multilingual else cells.monolingual)
        settings = {
            "multilingual": self.multilingual,
            "encoders": plan.vision.encoders if self.multilingual else cells.table5_encoders,
            "supported": cells.supported,
            "has_pictures": not plan.lacks_pictures(),
        }
        return Step("compute:score_cells", {"captions": self.paths.captions(), "predictions": predictions}, settings)


class Monolingual(Multilingual):
    name = "table5"
    title = "Accuracy in each language"
    place = 30
    guide, layout = "table5.rst", "layout:table5"
    multilingual = False
