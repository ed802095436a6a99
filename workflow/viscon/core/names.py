"""Names for readers, in place of codes."""

from functools import cache

import yaml

from viscon.core.locations import RESOURCES
from viscon.core.schemas import MULTILINGUAL


@cache
def language_name(code: str) -> str:
    """The name of a built-in language; any other keeps its code."""
    if code == MULTILINGUAL:
        return "Multilingual"
    languages = yaml.safe_load((RESOURCES / "languages.yaml").read_text(encoding="utf-8"))
    return str(languages.get(code, {}).get("name", code))
