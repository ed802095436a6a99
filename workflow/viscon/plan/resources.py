"""The memory, time and GPU that a job asks a cluster for."""

import math
from collections.abc import Callable
from typing import Any

Amount = float | Callable[[Any], float]  # a number, or a function of the wildcards

_OVERHEAD_MB = 500  # the Snakemake and conda processes around the job
_OVERHEAD_MINUTES = 5


def needs(mem_mb: Amount = 1000, minutes: Amount = 5, gpu: bool | Callable[[Any], bool] = False) -> dict[str, Any]:
    """The `resources` of a rule. Memory and time double with each retry."""

    def growing(amount: Amount, overhead: int) -> Callable[[Any, int], int]:
        def request(wildcards: Any, attempt: int) -> int:
            return math.ceil(((amount(wildcards) if callable(amount) else amount) + overhead) * 2 ** (attempt - 1))

        return request

    return {
        "mem_mb": growing(mem_mb, _OVERHEAD_MB),
        "runtime": growing(minutes, _OVERHEAD_MINUTES),
        "gpu": lambda wildcards: int(gpu(wildcards) if callable(gpu) else gpu),
    }
