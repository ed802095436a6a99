"""Connects a rule to a function of the package."""

import json
import shlex
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from viscon.core.locations import PACKAGE
from viscon.plan.code import code_digest

T = TypeVar("T")
PerJob: TypeAlias = T | Callable[[Any], T]  # a value, or a function of the wildcards

RUN_STEP = "{params.runner} {log:q} <<< {params.job:q}"

_RUNNER = f"python -s -P {shlex.quote(str(PACKAGE / 'launch.py'))}"


def step(
    function: str,
    settings: PerJob[Mapping[str, Any]] | None = None,
    *,
    depends: PerJob[Iterable[str | Path]] = (),
    untracked: PerJob[Mapping[str, Any]] | None = None,
) -> dict[str, Callable[..., Any]]:
    """The `params` of a rule that calls `function` ("viscon.module:name") through RUN_STEP.

    The job reruns when its `settings` change, or the function's module, or anything of the package that it imports.
    `depends` adds modules that are loaded by name, and data files. `untracked` holds further arguments that cannot
    change the result. Inputs named `after_...` only order the jobs, and are not passed.
    """
    module = function.partition(":")[0]

    def tracked(wildcards: Any) -> str:
        return json.dumps(for_job(settings, wildcards) or {}, default=str)

    def code(wildcards: Any) -> str:
        return code_digest(module, *for_job(depends, wildcards))

    # Snakemake leaves a param out of its rerun decision when the function takes input, output or threads.
    def job(wildcards: Any, input: Any, output: Any, threads: int) -> str:
        arguments = {**(for_job(settings, wildcards) or {}), **(for_job(untracked, wildcards) or {})}
        files = {"input": _named_paths(input), "output": _named_paths(output)}
        return json.dumps({"function": function, "threads": threads, "settings": arguments, **files}, default=str)

    return {"settings": tracked, "code": code, "job": job, "runner": lambda wildcards, threads: _RUNNER}


def for_job(value: Any, wildcards: Any) -> Any:
    return value(wildcards) if callable(value) else value


def _named_paths(files: Any) -> dict[str, str | list[str]]:
    return {
        name: str(paths) if isinstance(paths, str) else [str(path) for path in paths]
        for name, paths in files.items()
        if not name.startswith("after_")
    }
