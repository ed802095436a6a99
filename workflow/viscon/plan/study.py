"""A study: its validated config, its device, and where its files go."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from viscon.domain.language_codes import own_spellings
from viscon.plan.config.model import validated
from viscon.plan.paths import StudyPaths
from viscon.plan.resources import Cluster


class Study:
    def __init__(self, config: Mapping[str, Any], cluster: Cluster | None = None) -> None:
        self.config = validated(config)
        self.name = self.config.study
        self.paths = StudyPaths(self.name)
        self.own_languages = own_spellings({code: entry.given() for code, entry in self.config.languages.items()})
        self.device: str = self.config.device
        if self.device == "auto":
            # A login node has no GPU of its own, so on a cluster the profile decides.
            self.device = "cuda" if (cluster.gpu_partition if cluster else _has_nvidia_gpu()) else "cpu"
        self.has_gpu = self.device == "cuda"
        self.torch_env = "cuda" if self.has_gpu else "torch"

    def data_path(self, path: str) -> Path:
        """A path of the config, from `data_dir` if it is relative."""
        return Path(self.config.data_dir).expanduser() / Path(path).expanduser()


def _has_nvidia_gpu() -> bool:
    return any(Path("/dev").glob("nvidia[0-9]*"))
