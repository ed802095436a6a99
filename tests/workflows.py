"""Runs the real workflow for a test."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
# The command, as an install would run it.
_MAIN = f"import sys; sys.path.insert(0, {str(ROOT / 'workflow')!r}); from viscon.cli.main import main; main()"
VISCON = [sys.executable, "-c", _MAIN]


def command(folder, *arguments, config=None, root=ROOT):
    line = [os.environ.get("VISCON_TEST_RUN", root / "run"), *arguments, "--directory", folder]
    if "--cores" not in arguments:
        line += ["--cores", "2"]
    if config is not None:
        (folder / "study.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")
        line += ["--configfile", folder / "study.yaml"]
    return [str(part) for part in line]


def run_workflow(folder, *arguments, config=None, root=ROOT, fails=False, env=None):
    """Run `./run ARGUMENTS` in `folder` with the given config (a dict), and return all that it printed."""
    done = subprocess.run(
        command(folder, *arguments, config=config, root=root),
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode != 0) == fails, done.stdout[-6000:]
    return done.stdout
