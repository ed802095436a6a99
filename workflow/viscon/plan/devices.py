"""Which device a study computes on, and which env has a torch for it."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from viscon.plan.resources import Cluster

# A run's first process leaves its choice here for those of its jobs, which may be on nodes with other cards.
CHOSEN_ENV = "VISCON_TORCH_ENV"

_CPU_ENV = "torch"
_WSL_TOOLS = "/usr/lib/wsl/lib"  # WSL2 has no /dev/nvidia0, and this folder is not always on PATH
_OLD_TYPES = re.compile(r"v100|p100|p40(?!\d)|m[46]0(?!\d)|gtx_?-?(9|10)|10[678]0|titan_?-?[vx]|volta|pascal", re.I)


class Build(NamedTuple):
    """A CUDA build of torch, with the compute capabilities that it has kernels for."""

    env: str
    driver: int
    oldest: float
    newest: float


BUILDS = {13: Build("cuda", 580, 7.5, float("inf")), 12: Build("cuda12", 525, 5.0, 9.0)}


class Card(NamedTuple):
    number: str
    uuid: str
    name: str
    capability: float
    driver: int


class Choice(NamedTuple):
    env: str
    obstacle: str | None = None  # why this machine's card cannot be used, and the remedy

    @property
    def device(self) -> str:
        return "cpu" if self.env == _CPU_ENV else "cuda"


def choose(device: str, cuda_version: int | None, cluster: Cluster | None) -> Choice:
    """From the config's keys, and the cluster's profile or else this machine's card."""
    if device == "cpu":
        return Choice(_CPU_ENV)
    if chosen := os.environ.get(CHOSEN_ENV):
        return Choice(chosen)
    if cluster:  # the login node's cards say nothing of the others'
        if device == "auto" and not cluster.gpu_partition:
            return Choice(_CPU_ENV)
        return Choice(BUILDS[cuda_version or (12 if _OLD_TYPES.search(cluster.gpu_type or "") else 13)].env)

    unseen = BUILDS[cuda_version or 13].env
    without_card = unseen if device == "cuda" else _CPU_ENV
    tool = shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path=_WSL_TOOLS)
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1", "NoDevFiles"):
        return Choice(without_card)
    if tool is None:  # a container may have the card without the tool
        return Choice(unseen if any(Path("/dev").glob("nvidia[0-9]*")) else without_card)
    try:
        card = _first_card(tool)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        lowest = BUILDS[12].driver
        return Choice(
            without_card, f"nvidia-smi names no GPU ({error}). One needs a driver of series {lowest} or later."
        )
    allowed = [BUILDS[cuda_version]] if cuda_version else list(BUILDS.values())
    usable = [build for build in BUILDS.values() if _has_kernels(build, card) and card.driver >= build.driver]
    env = next((build.env for build in usable if build in allowed), None)
    return Choice(env) if env else Choice(without_card, _obstacle(card, cuda_version if usable else None))


def _first_card(tool: str) -> Card:
    """The one that CUDA would give a job: the first that is made visible, or else the fastest."""
    query = [tool, "--query-gpu=index,uuid,name,compute_cap,driver_version", "--format=csv,noheader"]
    done = subprocess.run(query, capture_output=True, text=True, timeout=60)
    rows = [line.split(", ") for line in done.stdout.splitlines() if line.count(", ") == 4]
    if done.returncode or not rows:
        raise ValueError((done.stdout + done.stderr).strip().partition("\n")[0])
    cards = [
        Card(number, uuid, name, float(capability), int(driver.partition(".")[0]))
        for number, uuid, name, capability, driver in rows
    ]
    first = os.environ.get("CUDA_VISIBLE_DEVICES", "").partition(",")[0].strip()
    named = [
        card for card in cards if first == card.number or (first.startswith("GPU-") and card.uuid.startswith(first))
    ]
    return max(named or cards, key=lambda card: card.capability)


def _has_kernels(build: Build, card: Card) -> bool:
    return build.oldest <= card.capability <= build.newest


def _obstacle(card: Card, unsuitable_version: int | None) -> str:
    found = f"The {card.name} (compute capability {card.capability}, driver {card.driver})"
    if unsuitable_version:
        return f"{found} cannot run CUDA {unsuitable_version}. Take `cuda_version` out of the config."
    if drivers := [build.driver for build in BUILDS.values() if _has_kernels(build, card)]:
        return f"{found} needs a driver of series {min(drivers)} or later. Have it updated."
    return f"{found} is too old for torch, which needs a capability of {BUILDS[12].oldest} or more."
