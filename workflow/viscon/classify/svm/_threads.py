"""Threads that leave no trace in the results: each task runs whole on one thread."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def run_each(function: Callable[[Task], None], tasks: Sequence[Task], threads: int) -> None:
    """Call `function` on every task. Tasks must write to separate places."""
    for _ in results_of(function, tasks, threads):
        pass


def results_of(function: Callable[[Task], Result], tasks: Sequence[Task], threads: int) -> Iterator[Result]:
    """The result of every task, in the order of the tasks."""
    if min(threads, len(tasks)) <= 1:
        yield from map(function, tasks)
        return
    import torch  # here, so that small fits do without it

    pool = ThreadPoolExecutor(min(threads, len(tasks)), initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield from pool.map(function, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def exact_torch() -> Iterator[None]:
    """Torch on one thread, as it splits sums by thread count, and in full float32, whatever the caller has set."""
    import torch

    # The torch of envs/cuda12.yaml lacks these switches, and starts in full precision.
    has_switches = hasattr(torch.backends.cuda.matmul, "fp32_precision")
    backends = (torch.backends.cuda.matmul, torch.backends.mkldnn.matmul) if has_switches else ()
    threads, precisions = torch.get_num_threads(), [backend.fp32_precision for backend in backends]
    torch.set_num_threads(1)
    for backend in backends:
        backend.fp32_precision = "ieee"
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        for backend, precision in zip(backends, precisions, strict=True):
            backend.fp32_precision = precision
