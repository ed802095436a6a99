"""Keeps solved problems under a digest of their content, so that none is solved twice."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from viscon.core.files import atomic


def solved_once(
    store: str, settings: object, problem: Sequence[npt.ArrayLike], solve: Callable[[], npt.NDArray[Any]]
) -> npt.NDArray[Any]:
    """`settings` is whatever decides the result besides the arrays of `problem`."""
    arrays = [np.ascontiguousarray(part) for part in problem]
    digest = hashlib.sha256(json.dumps([settings, [array.shape for array in arrays]], sort_keys=True).encode())
    for array in arrays:
        digest.update(array.data)
    path = Path(store) / f"{digest.hexdigest()[:32]}.npy"
    if not path.exists():
        with atomic(path) as temporary:
            np.save(temporary, solve())
    return np.load(path)
