"""The progress display: redrawn in place on a terminal, and plain lines anywhere else."""

import os
import tempfile
import time
from collections.abc import Sequence

from viscon.runtime.stages import JobState, Stage, duration, stages, time_left

_BAR = 16


class Display:
    interval = 1.0  # seconds between looks at the jobs

    def __init__(self) -> None:
        self._started = time.monotonic()

    def show(self, jobs: Sequence[JobState]) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Give the console back."""

    def _total(self, jobs: Sequence[JobState]) -> str:
        now, done = time.monotonic(), sum(job.is_done for job in jobs)
        left = time_left(jobs, now) if done < len(jobs) and not any(job.has_failed for job in jobs) else None
        return f"{done} of {len(jobs)} jobs in {duration(now - self._started)}" + (f", {left}" if left else "")


def display() -> Display:
    return Redrawn() if os.isatty(2) and os.environ.get("TERM", "dumb") != "dumb" else PlainLines()


class PlainLines(Display):
    """A line when a stage begins or ends, and between them ever more rarely, so that a day's log stays short."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[str, bool] = {}  # whether the stage had ended
        self._last = self._started

    def show(self, jobs: Sequence[JobState]) -> None:
        now = time.monotonic()
        is_due = now - self._last >= min(max(10, (now - self._started) / 20), 300)
        for stage in stages(jobs):
            has_ended = stage.done == stage.total
            is_news = (stage.done or stage.running) and self._said.get(stage.title) != has_ended
            if is_news or (is_due and stage.running):
                self._said[stage.title], self._last = has_ended, now
                detail = f" ({stage.detail()})" if stage.detail() else ""
                os.write(
                    2, f"{stage.title}: {stage.done} of {stage.total}{detail}. All: {self._total(jobs)}.\n".encode()
                )


class Redrawn(Display):
    """A row for each stage. What else is written to standard error is caught, and shown above the rows."""

    interval = 0.5

    def __init__(self) -> None:
        super().__init__()
        self._terminal, self._rows, self._relayed = os.dup(2), 0, 0
        self._caught = tempfile.TemporaryFile("a+b")  # noqa: SIM115  (no pipe: a job may outlive the run)
        os.dup2(self._caught.fileno(), 2)

    def show(self, jobs: Sequence[JobState]) -> None:
        columns, lines = os.get_terminal_size(self._terminal)
        every = stages(jobs)
        fitting = every if len(every) + 2 <= (lines or 24) else [stage for stage in every if stage.running]
        rows = [*map(_row, fitting), self._total(jobs)][-max((lines or 24) - 1, 1) :] if jobs else []
        caught = self._unrelayed()
        whole_lines = caught[: caught.rfind(b"\n") + 1]
        erase = f"\x1b[{self._rows}F\x1b[J" if self._rows else ""
        drawn = "".join(f"{row[: (columns or 80) - 1]}\n" for row in rows)
        os.write(self._terminal, erase.encode() + whole_lines + drawn.encode())
        self._rows, self._relayed = len(rows), self._relayed + len(whole_lines)

    def close(self) -> None:
        os.dup2(self._terminal, 2)
        os.write(2, self._unrelayed())
        os.close(self._terminal)
        self._caught.close()

    def _unrelayed(self) -> bytes:
        caught = self._caught.fileno()
        return os.pread(caught, os.fstat(caught).st_size - self._relayed, self._relayed)


def _row(stage: Stage) -> str:
    bar = ("#" * int(stage.fraction * _BAR)).ljust(_BAR, ".")
    return f"{stage.title:<17} {bar} {stage.done:>3}/{stage.total:<3} {stage.detail()}".rstrip()
