"""Makes viscon importable from this file's place, and runs a job (`python launch.py LOG`) or a worker (`--serve`).

Neither Snakemake's Python nor a rule's env has viscon installed. PYTHONPATH would also expose an installed wheel's
neighbours, which were built for another Python.
"""

import gc
import importlib.util
import sys
from pathlib import Path

if "viscon" not in sys.modules:
    _spec = importlib.util.spec_from_file_location("viscon", Path(__file__).with_name("__init__.py"))
    assert _spec is not None
    sys.modules["viscon"] = importlib.util.module_from_spec(_spec)

if __name__ == "__main__":
    gc.set_threshold(100_000)  # at the default, imports and labelling spend much of their time looking for garbage
    if sys.argv[1] == "--serve":
        from viscon.runtime.worker import serve

        serve()
    from viscon.runtime.step import main

    status = main(Path(sys.argv[1]))
    gc.freeze()  # or Python would search all that the libraries have loaded once more, only to exit
    sys.exit(status)
