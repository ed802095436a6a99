"""Finds the pictures that are re-encoded, resized or slightly cropped versions of each other."""

import numpy as np

from viscon.groups.components import joined
from viscon.groups.matching import are_copies
from viscon.groups.search import HashIndex, Rows, chunks
from viscon.groups.thumbnails import Thumbnails


def near_copy_groups(thumbnails: Thumbnails) -> Rows:
    """For each picture, the row of the first picture of its group."""
    groups = searching = np.arange(len(thumbnails))
    if not len(thumbnails):
        return groups
    index = HashIndex(thumbnails)
    # A picture's few candidates may all be its closest copies, so a group that has grown looks again.
    for _ in range(len(thumbnails).bit_length()):
        before = groups
        for pictures in chunks(searching):
            first, second, windows = index.candidates(pictures, groups)
            if len(first):
                same = are_copies(thumbnails[first], thumbnails[second], windows)
                groups = joined(groups, first[same], second[same])
        searching = np.flatnonzero(np.isin(groups, groups[groups != before]))
    return groups
