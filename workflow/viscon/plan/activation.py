"""Enters a job's conda env without starting conda, which takes longer than most jobs do."""

import shlex
from pathlib import Path
from typing import Any

from snakemake.deployment.conda import Conda

from viscon.plan.steps import RUNNER

_through_conda = Conda.shellcmd


def activate_directly() -> None:
    Conda.shellcmd = _command


def _command(conda: Any, env: str, command: str) -> str:
    if RUNNER not in command or conda.container_img:
        return str(_through_conda(conda, env, command))
    prefix = Path(env).absolute()
    hooks = [f". {shlex.quote(str(hook))}" for hook in sorted(prefix.glob("etc/conda/activate.d/*.sh"))]
    variables = f'export CONDA_PREFIX={shlex.quote(str(prefix))}; export PATH="$CONDA_PREFIX/bin:$PATH"'
    return "\n".join([variables, *hooks, command])
