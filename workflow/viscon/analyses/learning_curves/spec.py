from viscon.plan.refits import Refit


class LearningCurves(Refit):
    title = "Learning curves"
    place = 40
    drawing = "figure:plot"
