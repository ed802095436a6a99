"""Names for readers, in place of codes."""

from viscon.annotate.languages import builtin_languages
from viscon.io.schemas import MULTILINGUAL


def language_name(code: str) -> str:
    """The name of a built-in language; any other keeps its code."""
    return "Multilingual" if code == MULTILINGUAL else str(builtin_languages().get(code, {}).get("name", code))
