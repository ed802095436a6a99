"""A study: its validated config, and where its files go."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from viscon.plan.config import validated
from viscon.plan.resources import Cluster

SHARED = "results/shared"  # parses, labels and features, which all studies reuse
CACHE = f"{SHARED}/cache"  # vectors and parses, by what they were computed from
TAKEN_OVER = f"{CACHE}/taken_over"  # jobs wait for it if they could replace a file of the first release


class Study:
    about: dict[str, Any]  # what every output says of the study; set by `describe`, once the corpora are known

    def __init__(self, config: Mapping[str, Any], cluster: Cluster | None = None) -> None:
        self.config = validated(config)
        self.name: str = self.config["study"]
        self.seed: int = self.config["seed"]
        self.dir = f"results/studies/{self.name}"
        self.logs = f"logs/studies/{self.name}"
        self.device: str = self.config["device"]
        if self.device == "auto":
            # A login node has no GPU of its own, so on a cluster the profile decides.
            self.device = "cuda" if (cluster.gpu_partition if cluster else _has_nvidia_gpu()) else "cpu"
        self.has_gpu = self.device == "cuda"

    def describe(self, corpora: list[str], synthetic: bool) -> None:
        self.about = {"study": self.name, "corpora": corpora, "synthetic": synthetic}

    def data_path(self, path: str) -> Path:
        """A path of the config, from `data_dir` if it is relative."""
        return Path(self.config["data_dir"]).expanduser() / Path(path).expanduser()


def _has_nvidia_gpu() -> bool:
    return any(Path("/dev").glob("nvidia[0-9]*"))
