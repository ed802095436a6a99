"""The torch device of a job."""

import os

import torch

from viscon.runtime.errors import UserError


def torch_device(name: str) -> torch.device:
    """The device `cpu` or `cuda`. A job that should use a GPU and cannot fails; it never crawls on the CPU."""
    if name == "cuda" and not torch.cuda.is_available():
        if torch.version.cuda is None:
            cause = f"torch {torch.__version__} is a CPU build"
        else:
            visible = os.environ.get("CUDA_VISIBLE_DEVICES", "unset")
            cause = (
                f"torch {torch.__version__} finds no GPU whose driver supports CUDA {torch.version.cuda} "
                f"(CUDA_VISIBLE_DEVICES is {visible})"
            )
        raise UserError(
            f"This job needs a GPU, but {cause}. Check `nvidia-smi` on the node, or run with `--config device=cpu`."
        )
    return torch.device(name)
