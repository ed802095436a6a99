"""Downloads Stanza's models."""

from pathlib import Path

import requests
import stanza

from viscon.io.models import link_model
from viscon.runtime.errors import UserError

_PROCESSORS = ("tokenize", "pos", "lemma", "depparse")  # not imported: an edit of the parser must not download again


def fetch_model(link: Path, stored: str, language: str, package: str) -> None:
    link_model(link, stored, lambda out: _download(out, language, package))


def _download(out: Path, language: str, package: str) -> None:
    """Make `out` a resources folder with one package of one language. Stanza checks each file's MD5."""
    setting = f"languages.{language}.stanza"
    try:
        fetched = stanza.download(language, model_dir=str(out), package=package, processors=_PROCESSORS)
    except (requests.RequestException, ValueError) as error:
        raise UserError(
            f"Stanza's package '{package}' for '{language}' cannot be downloaded ({error}). Check the connection and "
            f"{setting} in the config, or set that to a folder that holds the models."
        ) from error
    absent = sorted(set(_PROCESSORS) - {processor for processor, _ in fetched})
    if absent:
        raise UserError(
            f"Stanza has no {', '.join(absent)} model in a package '{package}' for '{language}'. "
            f"Correct {setting} in the config."
        )
