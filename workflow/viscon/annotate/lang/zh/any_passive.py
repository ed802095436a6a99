"""pass_any in Chinese, whose passive is marked in the same way in any clause."""

from dataclasses import replace

from viscon.annotate.interface import Annotator, Context
from viscon.annotate.lang.zh import passive
from viscon.annotate.properties.any_passive import always_eligible


def annotator(context: Context) -> Annotator:
    return always_eligible(passive.annotator(replace(context, literal=False)))
