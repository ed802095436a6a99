"""The memory, time and GPU that a job asks for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from viscon.plan.steps import PerJob, for_job

_OVERHEAD_MB = 500  # the Snakemake and conda processes around the job
_OVERHEAD_MINUTES = 5


@dataclass(frozen=True)
class Cluster:
    """The site's settings, which the SLURM profile gives as default resources."""

    cpu_partition: str | None
    gpu_partition: str | None  # None: the cluster has no GPUs for us
    gpu_type: str | None


def cluster_of(default_resources: Mapping[str, Any] | None) -> Cluster | None:
    """None unless the run is under the SLURM profile."""
    site = {name: str(resource.raw).strip("'\"") or None for name, resource in (default_resources or {}).items()}
    if "gpu_partition" not in site:
        return None
    return Cluster(site.get("slurm_partition"), site["gpu_partition"], site.get("gpu_type"))


@dataclass(frozen=True)
class Requests:
    cluster: Cluster | None
    local_gpu: bool

    def needs(
        self, mem_mb: PerJob[float] = 1000, minutes: PerJob[float] = 5, gpu: PerJob[bool] = False
    ) -> dict[str, Any]:
        """The `resources` of a rule. Memory and time double with each retry. `gpu`: the job can use one."""
        cluster = self.cluster
        available = bool(cluster.gpu_partition) if cluster else self.local_gpu

        def gpus(wildcards: Any) -> int:
            return int(available and for_job(gpu, wildcards))

        resources = {
            "mem_mb": _growing(mem_mb, _OVERHEAD_MB),
            "runtime": _growing(minutes, _OVERHEAD_MINUTES),
            "gpu": gpus,
        }
        if cluster is None:
            return resources
        return resources | {
            "slurm_partition": lambda wildcards: cluster.gpu_partition if gpus(wildcards) else cluster.cpu_partition,
            "gpu_model": lambda wildcards: cluster.gpu_type if gpus(wildcards) else None,
        }


def _growing(amount: PerJob[float], overhead: int) -> Callable[..., int]:
    def request(wildcards: Any, attempt: int) -> int:
        return math.ceil((for_job(amount, wildcards) + overhead) * (1 << attempt - 1))

    return request
