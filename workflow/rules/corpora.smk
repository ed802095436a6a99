from viscon.plan.corpora import CorporaPlan

with planning():
    corpora = CorporaPlan(study)
