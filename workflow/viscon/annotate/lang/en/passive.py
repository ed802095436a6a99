"""pass in English: a finite chain that ends in "be" and a participle."""

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.properties.passive import finite_chains


def annotator(context: Context) -> Annotator:
    return finite_chains({"VBZ", "VBP", "VBD", "MD"}, "VBN", lambda _, chain: chain[-1].lemma.lower() == "be")
