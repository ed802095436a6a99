"""Progress lines for a job's log."""

import logging
import time


class Progress:
    """Logs the count, the rate and the time left, at most once every `interval` seconds and at the end."""

    def __init__(self, total: int, unit: str, interval: float = 10.0) -> None:
        self._total, self._unit, self._interval = total, unit, interval
        self._done = 0
        self._started = self._logged = time.monotonic()

    def advance(self, count: int = 1) -> None:
        self._done += count
        now = time.monotonic()
        if self._done and (now - self._logged >= self._interval or self._done >= self._total):
            self._logged = now
            rate = self._done / max(now - self._started, 1e-9)
            left = max(self._total - self._done, 0) / rate
            logging.info("%d of %d %s (%.1f a second, %.0f s left)", self._done, self._total, self._unit, rate, left)
