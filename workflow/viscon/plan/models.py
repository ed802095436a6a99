"""Where the links to fetched models are, and where the models themselves."""

from pathlib import Path

from viscon.io.models import is_stored
from viscon.plan.paths import MODELS
from viscon.runtime.locations import home


def stored_model(link: str) -> Path:
    return home() / "models" / Path(link).relative_to(MODELS)


def pending_models(outputs: set[str] | list[str]) -> list[Path]:
    """The models behind these outputs that are yet to be downloaded."""
    models = (stored_model(output) for output in sorted(outputs) if output.startswith(f"{MODELS}/"))
    return [model for model in models if not is_stored(model)]
