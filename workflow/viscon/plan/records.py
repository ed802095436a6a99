"""The record beside each result, which says what it was made from. A result is current while its record holds."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from viscon.io.files import atomic, value_digest
from viscon.io.fingerprints import fingerprint, is_large, remember, state_of
from viscon.plan.steps import Tracked

FORMAT = "record/1"

Sources = dict[str, Any]


@dataclass(frozen=True)
class Record:
    """The record of one job."""

    tracked: Tracked
    env: str | None  # the file that describes it
    inputs: Mapping[str, Sequence[str]]
    outputs: Sequence[str]

    @property
    def path(self) -> Path:
        return _place(self.outputs[0])

    def sources(self) -> Sources:
        """What the job would start from now. Folders are left out of paths, so that a study can be moved."""
        return {
            "settings": value_digest(self.tracked.settings, 16),
            "code": self.tracked.code(self.env),
            "inputs": {
                name: [[Path(path).name, fingerprint(path)] for path in paths] for name, paths in self.inputs.items()
            },
        }

    def objection(self) -> str | None:
        """Why the outputs are not those that the job would make now; None if they are."""
        stored = self._stored()
        if stored is None:
            return "No record says what the output was made from"
        for path, (*state, digest) in stored["states"].items():
            remember(path, tuple(state), digest)
        now, then = self.sources(), stored["sources"]
        if now["settings"] != then["settings"]:
            return "Settings have changed"
        if now["code"] != then["code"]:
            return "Code, word lists or packages have changed"
        new, old = now["inputs"], then["inputs"]
        if changed := [name for name in new | old if new.get(name) != old.get(name)]:
            return f"Inputs have changed: {', '.join(changed)}"
        if self._made() != stored["outputs"]:
            return "An output is missing, or has changed since it was made"
        return None

    def write(self, sources: Sources) -> None:
        """`sources` are those that the job started from. If they have changed since, it is not known which it read."""
        if sources == self.sources():
            self._store({"format": FORMAT, "sources": sources, "outputs": self._made(), "states": self._states()})
        else:
            self.path.unlink(missing_ok=True)

    def note_times(self) -> None:
        """After a copy, this spares later runs reading the large files again."""
        if (stored := self._stored()) and stored["states"] != (states := self._states()):
            self._store(stored | {"states": states})

    def _states(self) -> dict[str, list[Any]]:
        files = [*(path for paths in self.inputs.values() for path in paths), *self.outputs]
        return {path: [*state_of(path), fingerprint(path)] for path in files if is_large(path)}

    def _store(self, record: dict[str, Any]) -> None:
        with atomic(self.path) as temporary:
            temporary.write_text(json.dumps(record), encoding="ascii")

    def _made(self) -> list[str | None]:
        return [fingerprint(path) for path in self.outputs]

    def _stored(self) -> dict[str, Any] | None:
        return _read(self.path)


def is_made_from(output: str, inputs: Iterable[str]) -> bool:
    """Whether a job's first output is as it was made, from inputs that include these as they are now."""
    if (stored := _read(_place(output))) is None:
        return False
    for path, (*state, digest) in stored["states"].items():
        remember(path, tuple(state), digest)
    read = [entry for entries in stored["sources"]["inputs"].values() for entry in entries]
    is_intact = stored["outputs"][0] == fingerprint(output)
    return is_intact and all([Path(path).name, fingerprint(path)] in read for path in inputs)


def _place(first_output: str) -> Path:
    first = Path(first_output)
    return first.with_name(f".{first.name}.record")


def _read(path: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get("format") == FORMAT:
            return stored
    return None
