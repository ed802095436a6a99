"""The properties that ship with the workflow (resources/properties) and those that a config defines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from viscon.annotate.lexicons import Kind
from viscon.core.locations import RESOURCES


@dataclass(frozen=True)
class Method:
    """How a property is found in one language."""

    module: str  # a module of the package, or the path of a user's .py file
    parse: bool = False
    lexicons: Mapping[str, Kind] = field(default_factory=dict)  # word lists, by name
    files: Mapping[str, str] = field(default_factory=dict)  # word lists that the config gives by path
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Property:
    description: str
    methods: Mapping[str, Method]  # by language
    general: Method | None = None  # for any other language
    needs_words: bool = False  # the general form is of no use without its first word list


def builtin_properties() -> dict[str, Property]:
    files = sorted((RESOURCES / "properties").glob("*.yaml"))
    return {file.stem: _builtin(yaml.safe_load(file.read_text(encoding="utf-8"))) for file in files}


def _builtin(entry: Mapping[str, Any]) -> Property:
    def method(language: str | None) -> Method:
        given = {**entry, **entry.get("per_language", {}).get(language, {})}
        return Method(given["module"], given.get("parse", False), given.get("lexicons", {}))

    return Property(
        entry["description"].strip(),
        {language: method(language) for language in entry["languages"]},
        method(None) if entry.get("other_languages") else None,
        entry.get("needs_words", False),
    )
