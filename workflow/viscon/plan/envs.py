"""The files that describe the conda envs."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from viscon.runtime.locations import ROOT

_SPACY_PACKAGE = "spacy-model-"


def conda_env(name: str) -> str:
    """A file of envs/. For a name from `spacy_env` that has none, one is made that lasts as long as this process."""
    file = ROOT / "envs" / f"{name}.yaml"
    return str(file if file.is_file() else _with_model(name.removeprefix("spacy-")))


def spacy_env(model: str) -> str:
    """The env `spacy` if it has the model, or else a copy of it with that model in place of its own."""
    return "spacy" if spacy_model_version(model) else f"spacy-{model}"


def spacy_model_version(model: str) -> str | None:
    return _spacy_pins().get(_SPACY_PACKAGE + model)


@cache
def _spacy() -> dict[str, Any]:
    return dict(yaml.safe_load((ROOT / "envs" / "spacy.yaml").read_text(encoding="utf-8")))


def _spacy_pins() -> dict[str, str]:
    return dict(package.split("=") for package in _spacy()["dependencies"] if isinstance(package, str))


@cache
def _with_model(model: str) -> Path:
    series = _spacy_pins()["spacy"].rpartition(".")[0]  # a model works with one minor version of spaCy
    libraries = [package for package in _spacy()["dependencies"] if not str(package).startswith(_SPACY_PACKAGE)]
    env = _spacy() | {"dependencies": [*libraries, f"{_SPACY_PACKAGE}{model}={series}"]}
    file = Path(_scratch().name, f"spacy-{model}.yaml")
    file.write_text(yaml.safe_dump(env), encoding="utf-8")
    return file


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Snakemake knows an env by its file's content, so the place does not matter."""
    return tempfile.TemporaryDirectory(prefix="viscon-")
