"""Where a snapshot of a study's labels and tables is kept."""

from pathlib import Path

from viscon.core.errors import UserError
from viscon.plan.session import planning
from viscon.plan.study import Study

_CAPTIONS = "captions.parquet"
_TABLES = [f"table{number}.csv" for number in (2, 3, 4, 5)]


class Snapshot:
    """A snapshot is no output of a rule, so that no rerun can replace it. Any copy of results/ is one too."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.folder: str = study.config.get("snapshot", f"snapshots/{study.name}")
        self.current_files = [f"{study.dir}/{name}" for name in [_CAPTIONS, *_TABLES]]

    def kept_captions(self) -> str:
        return f"{self.folder}/{self._kept([_CAPTIONS])[0]}"

    def table_pairs(self) -> dict[str, list[str]]:
        names = self._kept(_TABLES)
        return {
            "old": [f"{self.folder}/{name}" for name in names],
            "new": [f"{self._study.dir}/{name}" for name in names],
        }

    def _kept(self, names: list[str]) -> list[str]:
        with planning():
            if found := [name for name in names if Path(self.folder, name).is_file()]:
                return found
            raise UserError(
                f"{self.folder} has no {' or '.join(names)} to compare with. Run the target `snapshot` before an edit, "
                "or name the folder that you kept: --config snapshot=FOLDER"
            )
