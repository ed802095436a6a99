"""Joins linked things into groups."""

import numpy as np
import numpy.typing as npt


def joined(groups: npt.NDArray[np.intp], first: npt.ArrayLike, second: npt.ArrayLike) -> npt.NDArray[np.intp]:
    """Each thing's group, numbered by its lowest member, once each of `first` is linked to the one of `second`."""
    roots = groups.tolist()

    def root(thing: int) -> int:
        while roots[thing] != thing:
            roots[thing] = thing = roots[roots[thing]]
        return thing

    for pair in zip(np.asarray(first).tolist(), np.asarray(second).tolist(), strict=True):
        low, high = sorted(map(root, pair))
        roots[high] = low
    return np.array([root(thing) for thing in range(len(roots))], dtype=np.intp)
