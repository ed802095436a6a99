"""The same cross-validation by scikit-learn's SVC: the reference that our engine is held to."""

import logging
import time

import numpy as np
import numpy.typing as npt

from viscon.classify.svm_budget import MB
from viscon.classify.svm_smo import Doubles, Labels, Rows
from viscon.classify.svm_threads import run_each
from viscon.core.progress import Progress

LARGEST_CACHE_MB = 2000  # some builds of SVC overflow at 2 GB, and then silently use no cache
PROBE_ROWS = 500


def share_budget(memory_mb: float, rows: int, columns: int, most_fits: int) -> tuple[int, float]:
    """How many fits run at once, and the kernel cache of each in MB."""
    copies_mb = 20 * rows * columns / MB  # SVC's training rows and support vectors in float64, and our selection
    useful_cache_mb = min(4 * rows**2 / MB, LARGEST_CACHE_MB)
    fits = int(min(most_fits, max(1, memory_mb // (copies_mb + useful_cache_mb))))
    share = memory_mb / fits
    return fits, min(max(share - copies_mb, share / 4), LARGEST_CACHE_MB)


def sklearn_cross_val(
    features: npt.NDArray[np.floating], labels: Labels, splits: list[tuple[Rows, Rows]], memory_mb: float, threads: int
) -> Doubles:
    from sklearn.svm import SVC  # a second of start-up that our own engine does without

    tasks = [(labelling, *split) for labelling in range(len(labels)) for split in splits]
    fits, cache_mb = share_budget(memory_mb, *features.shape, most_fits=min(threads, len(tasks)))
    if len(features) >= 4 * PROBE_ROWS:
        probe = features[:: len(features) // PROBE_ROWS][:PROBE_ROWS]
        started = time.monotonic()
        SVC().fit(probe, np.arange(PROBE_ROWS) % 2).decision_function(probe[: PROBE_ROWS // 4])
        seconds = (time.monotonic() - started) * (len(splits[0][0]) / PROBE_ROWS) ** 2 * -(-len(tasks) // fits)
        logging.info("SVC: %d fits with %.0f MB of cache each; estimated %.0f s or more", len(tasks), cache_mb, seconds)
    decisions = np.empty(labels.shape)
    progress = Progress(len(tasks), "SVC fits")

    def fit(task: tuple[int, Rows, Rows]) -> None:
        labelling, train, test = task
        model = SVC(cache_size=cache_mb).fit(features[train], labels[labelling, train])
        decisions[labelling, test] = model.decision_function(features[test])
        progress.advance()

    run_each(fit, tasks, fits)
    return decisions
