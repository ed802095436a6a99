"""Hashes of ids that are the same on every machine and in every library version."""

import hashlib
from collections.abc import Iterable

import numpy as np
import numpy.typing as npt


def stable_hash(keys: Iterable[str], salt: str = "") -> npt.NDArray[np.uint64]:
    """One 64-bit number per key. Shards, folds and sampling priorities all come from it."""
    digests = b"".join(hashlib.blake2b(f"{salt}\0{key}".encode(), digest_size=8).digest() for key in keys)
    return np.frombuffer(digests, dtype="<u8")
