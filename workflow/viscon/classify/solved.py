"""Keeps solved problems under a digest of their content, so that none is solved twice."""

import hashlib
import io
import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from viscon.io.files import atomic


def solved_once(
    store: str, settings: object, problem: Sequence[npt.ArrayLike], solve: Callable[[], npt.NDArray[Any]]
) -> npt.NDArray[Any]:
    """`settings` is whatever decides the result besides the arrays of `problem`."""
    arrays = [np.ascontiguousarray(part) for part in problem]
    digest = hashlib.sha256(json.dumps([settings, [array.shape for array in arrays]], sort_keys=True).encode())
    for array in arrays:
        digest.update(array.data)
    path = Path(store) / f"{digest.hexdigest()[:32]}.npy"
    if path.exists():
        # The array is followed by its checksum, which NumPy leaves unread.
        stored = path.read_bytes()
        if stored == _with_checksum(stored[: -hashlib.sha256().digest_size]):
            return np.load(io.BytesIO(stored))
        logging.warning("%s is damaged, so its problem is solved again", path)
    result, content = solve(), io.BytesIO()
    np.save(content, result)
    with atomic(path) as temporary:
        temporary.write_bytes(_with_checksum(content.getvalue()))
    return result


def _with_checksum(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()
