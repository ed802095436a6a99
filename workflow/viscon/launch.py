"""Starts a job in a rule's env, where viscon is not installed: `python launch.py LOG`."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__" or __name__ == "__mp_main__":  # the second is a spawned worker process
    _spec = importlib.util.spec_from_file_location("viscon", Path(__file__).with_name("__init__.py"))
    assert _spec is not None
    sys.modules["viscon"] = importlib.util.module_from_spec(_spec)

if __name__ == "__main__":
    from viscon.core.step import main

    sys.exit(main(Path(sys.argv[1])))
