"""An nvidia-smi that reports the cards that a test names."""

import os


def with_cards(folder, *cards, driver="580.65.06", only_if="true"):
    """The PATH on which it is found. Each card is its name and its compute capability."""
    rows = [
        f"{number}, GPU-{number}abc, {name}, {capability}, {driver}" for number, (name, capability) in enumerate(cards)
    ]
    listing = "; ".join(f"echo '{row}'" for row in rows) or "false"
    tool = folder / "bin/nvidia-smi"
    tool.parent.mkdir(exist_ok=True)
    tool.write_text(f"#!/bin/sh\n{only_if} && {{ {listing}; }} || {{ echo 'No devices were found'; exit 6; }}\n")
    tool.chmod(0o755)
    return f"{tool.parent}:{os.environ['PATH']}"
