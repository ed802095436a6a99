"""A study: its validated config, and where its files go."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from viscon.plan.config import validated

SHARED = "results/shared"  # parses, labels and features, which all studies reuse


class Study:
    def __init__(self, config: Mapping[str, Any], on_cluster: bool = False) -> None:
        self.config = validated(config)
        self.name: str = self.config["study"]
        self.seed: int = self.config["seed"]
        self.dir = f"results/studies/{self.name}"
        self.logs = f"logs/studies/{self.name}"
        self.device: str = self.config["device"]
        if self.device == "auto":
            self.device = "cuda" if on_cluster or _has_nvidia_gpu() else "cpu"
        self.has_gpu = self.device == "cuda"

    def data_path(self, path: str) -> Path:
        """A path of the config, from `data_dir` if it is relative."""
        return Path(self.config["data_dir"]).expanduser() / Path(path).expanduser()


def _has_nvidia_gpu() -> bool:
    return any(Path("/dev").glob("nvidia[0-9]*"))
