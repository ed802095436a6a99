"""Which files make an encoder's weights, and what tells one set of weights from another."""

from collections.abc import Mapping
from pathlib import Path

CONFIGS = ("config.json", "preprocessor_config.json", "processor_config.json")


def model_files(folder: Path) -> list[Path]:
    """The files of a timm or Transformers model."""
    return sorted(file for file in folder.iterdir() if file.suffix in (".json", ".safetensors", ".bin"))


def weights_identity(family: str, checksums: Mapping[str, str]) -> object:
    """From the checksums by file name: only those of files that are loaded, so it is the same for any copy."""
    if family != "pretrained":
        return sorted(checksums.values())
    # Both libraries prefer safetensors.
    suffix = ".safetensors" if checksums.keys() & {"model.safetensors", "model.safetensors.index.json"} else ".bin"
    loaded = (suffix, f"{suffix}.index.json")
    return {name: checksum for name, checksum in checksums.items() if name in CONFIGS or name.endswith(loaded)}
