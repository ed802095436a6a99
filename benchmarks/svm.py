"""Five folds with prediction: our SVM engine beside the `SVC` of scikit-learn and of scikit-learn-intelex."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from isolation import in_fresh_process
from svm_problems import Problem, enlarged, flickr8k_cell
from svm_timing import Ours, Peer, product_peak, time_ours, time_peer

from viscon.classify.svm._budget import MB

Row = dict[str, Any]
MEMORY_MB = 2000
GROWTH = (5_000, 10_000, 20_000, 40_000)
PAPER_ROWS, PAPER_MEMORY_MB = 339_000, 4000


def flickr8k(results: Path, device: str, threads: int, all_folds: bool) -> list[Row]:
    cell = flickr8k_cell(results)
    work = f"SVM, Flickr8k num, {_shape(cell)}"
    with saved(cell) as folder:
        on_one = in_fresh_process(time_ours, folder, len(cell.y), "cpu", MEMORY_MB, 1)
        svc = in_fresh_process(time_peer, folder, False, MEMORY_MB, all_folds)
        ours = in_fresh_process(time_ours, folder, len(cell.y), device, MEMORY_MB, threads)
        intelex = in_fresh_process(time_peer, folder, True, MEMORY_MB, True)
    return [
        _beside(f"{work}, one core", cell, on_one, "scikit-learn SVC", svc),
        _beside(
            work, cell, ours, "scikit-learn-intelex SVC", intelex, _share(cell, ours, product_peak(device, threads))
        ),
    ]


def large(results: Path, device: str, threads: int, all_folds: bool) -> list[Row]:
    """A row for each size. The largest has distances beyond the budget, and a peer."""
    problem = enlarged(flickr8k_cell(results), GROWTH[-1])
    with saved(problem) as folder:
        runs = [in_fresh_process(time_ours, folder, rows, device, MEMORY_MB, threads) for rows in GROWTH]
        intelex = in_fresh_process(time_peer, folder, True, MEMORY_MB, all_folds)
    peak = product_peak(device, threads)
    table = []
    for index, (rows, ours) in enumerate(zip(GROWTH, runs, strict=True)):
        part = Problem(*(array[:rows] for array in problem))
        work, notes = synthetic_work(part, MEMORY_MB), [_share(part, ours, peak)]
        if index:
            notes.append(
                f"time grew as n^{math.log(ours.seconds / runs[index - 1].seconds, rows / GROWTH[index - 1]):.1f}"
            )
        if rows == GROWTH[-1]:
            notes.append(memory_note(part, ours, MEMORY_MB))
            table.append(_beside(work, part, ours, "scikit-learn-intelex SVC", intelex, *notes))
        else:
            table.append(_alone(work, part, ours, *notes))
    return table


def paper(results: Path, device: str, threads: int) -> list[Row]:
    """The size of the paper's largest cell. A peer would take many hours."""
    problem = enlarged(flickr8k_cell(results), PAPER_ROWS)
    with saved(problem) as folder:
        ours = in_fresh_process(time_ours, folder, PAPER_ROWS, device, PAPER_MEMORY_MB, threads)
    notes = _share(problem, ours, product_peak(device, threads)), memory_note(problem, ours, PAPER_MEMORY_MB)
    return [_alone(synthetic_work(problem, PAPER_MEMORY_MB), problem, ours, *notes)]


@contextmanager
def saved(problem: Problem) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        problem.save(Path(folder))
        yield Path(folder)


def _alone(work: str, problem: Problem, ours: Ours, *notes: str) -> Row:
    accuracy = np.mean(ours.decisions * problem.y > 0)
    return {"work": work, "ours_seconds": ours.seconds, "check": "; ".join([f"accuracy {accuracy:.1%}", *notes])}


def _beside(work: str, problem: Problem, ours: Ours, name: str, peer: Peer, *notes: str) -> Row:
    difference = np.nanmax(np.abs(ours.decisions - peer.decisions))
    agreement = f"{peer.support_share:.0%} support vectors; decision values within {difference:.4f} of the peer's"
    cpu = f"CPU seconds {ours.cpu_seconds:.1f} against {peer.cpu_seconds:.1f}"
    return _alone(work, problem, ours, agreement, *notes, cpu) | {
        "peer": f"{name}, one fold timed and multiplied by five" if np.isnan(peer.decisions).any() else name,
        "peer_seconds": peer.seconds,
        "ratio": peer.seconds / ours.seconds,
    }


def _shape(problem: Problem) -> str:
    return "{:,} x {:,}".format(*problem.X.shape)


def synthetic_work(problem: Problem, memory_mb: float) -> str:
    return f"SVM, synthetic, {_shape(problem)}, budget {memory_mb:,.0f} MB"


def _share(problem: Problem, ours: Ours, peak: float) -> str:
    rows, columns = problem.X.shape
    share = 2 * columns * ours.distances / ours.seconds / peak
    return f"{ours.distances / rows**2:.2f} sweeps at {share:.0%} of the peak of {peak / 1e9:,.0f} GFLOP/s"


def memory_note(problem: Problem, ours: Ours, budget_mb: float) -> str:
    data_mb = problem.X.nbytes / MB
    verdict = "within" if ours.peak_mb <= budget_mb + data_mb + ours.runtime_mb else "OVER"
    allowance = f"budget + data ({data_mb:,.0f}) + runtime ({ours.runtime_mb:,.0f})"
    return f"peak memory {ours.peak_mb:,.0f} MB, {verdict} {allowance}"
