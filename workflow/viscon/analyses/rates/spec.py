from viscon.plan.variables import ByLevel


class Rates(ByLevel):
    title = "Each property by level"
    place = 10
    drawing = "figure:plot"
