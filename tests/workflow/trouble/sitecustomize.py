"""Makes trouble in a run's job number $TROUBLE_AT, as that job is read. The run must be a process group of its own."""

import atexit
import json
import os
import resource
import signal
import sys
from pathlib import Path

TROUBLES = {
    "no room": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    "job killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "job killed after writing": lambda: atexit.register(TROUBLES["job killed"]),
    "run killed": lambda: os.killpg(0, signal.SIGKILL),
    "run killed after writing": lambda: atexit.register(TROUBLES["run killed"]),
}


def load_with_trouble(stream, load=json.load, **options):
    if stream is sys.stdin:
        with Path(os.environ["TROUBLE_COUNT"]).open("a") as count:
            count.write("\n")
            started = count.tell()
        if started == int(os.environ["TROUBLE_AT"]):
            TROUBLES[os.environ["TROUBLE"]]()
    return load(stream, **options)


json.load = load_with_trouble
