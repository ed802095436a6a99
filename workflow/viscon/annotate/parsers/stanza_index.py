"""Reads resources.json, Stanza's list of the models of each language and package. Planning uses it too."""

import json
from pathlib import Path
from typing import Any

PROCESSORS = ("tokenize", "pos", "lemma", "depparse")  # Stanza adds mwt for the languages that have it
NO_LEMMAS = "identity"  # in the place of a lemma model: each word is its own lemma

# The list for one version of Stanza changes on its main branch. By this commit that of 1.11 had settled.
INDEX_URL = "https://raw.githubusercontent.com/stanfordnlp/stanza-resources/ca19085f5b979371bbf41109fd896ac987b5ee69"


def language_entry(folder: Path, language: str) -> tuple[str, dict[str, Any]]:
    """Stanza's code for the language, such as nb for no, and what it lists for it."""
    index = json.loads((folder / "resources.json").read_bytes())
    code = index.get(language.lower(), {}).get("alias", language.lower())
    return code, index.get(code, {})


def package_models(entry: dict[str, Any], package: str) -> dict[str, str]:
    """The model that a package has for each processor. A package may also be the name of the models themselves."""
    listed = entry.get("packages", {}).get(package, {})
    models = {name: package if package in entry.get(name, {}) else listed.get(name) for name in PROCESSORS}
    return {"lemma": NO_LEMMAS} | {name: model for name, model in models.items() if model}


def model_pattern(folder: Path, language: str) -> str:
    """The language's model files within the folder."""
    try:
        code, _ = language_entry(folder, language)
    except (OSError, ValueError):  # loading the model says what is wrong
        code = language
    return f"{language if code.startswith(language) else code}*/*/*.pt"
