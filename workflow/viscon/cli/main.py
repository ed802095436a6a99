"""`viscon init`, `viscon check` and `viscon run`."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from viscon.plan.config.files import read_config
from viscon.plan.session import planning
from viscon.runtime.errors import UserError
from viscon.runtime.locations import RESOURCES, ROOT

STUDY_FILE = "config.yaml"
_PROFILE = "profiles/slurm/config.yaml"


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"]:  # all that follows is Snakemake's
        run(arguments[1:])
    options = _parser().parse_args(arguments)
    with planning():
        if options.command == "init":
            init(options.folder)
        else:
            from viscon.cli.check import check  # polars is slow to load, and the others do without

            files = [_shipped(file) for file in options.configfile]
            if not options.folder.is_dir():
                raise UserError(f"{options.folder} is not a folder. Name the study's folder, or use --configfile.")
            os.chdir(options.folder)
            check(read_config(files or list(filter(Path.is_file, [Path(STUDY_FILE)])), options.config))


def init(folder: Path) -> None:
    starter = RESOURCES / "starter"
    if (folder / STUDY_FILE).exists():
        raise UserError(f"{folder / STUDY_FILE} exists and is left as it is. Name another folder.")
    try:
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
        (folder / _PROFILE).parent.mkdir(parents=True, exist_ok=True)
        for name, file in [*((file.name, file) for file in starter.iterdir()), (_PROFILE, ROOT / _PROFILE)]:
            if not (folder / name).exists():
                shutil.copyfile(file, folder / name)
    except OSError as error:
        raise UserError(f"{folder} cannot be written ({error.strerror}). Name another folder.") from error
    print(
        f"Wrote {folder / STUDY_FILE}. Put your captions in captions.csv and your pictures in pictures/ beside it.\n"
        "Then, in that folder: `viscon check`, and `viscon run --cores 8`."
    )


def run(arguments: list[str]) -> NoReturn:
    os.execvp("bash", ["bash", str(ROOT / "run"), *with_study_file(arguments)])


def with_study_file(arguments: list[str]) -> list[str]:
    """Snakemake's arguments, with the working folder's study where they name none."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+")
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    known, _ = parser.parse_known_args(arguments)
    study = known.directory / STUDY_FILE
    if known.configfile or not study.is_file():
        return arguments
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], "--configfile", str(study), *arguments[end:]]


def _shipped(file: Path) -> Path:
    """As with `run`, config/NAME.yaml names a shipped study in any folder."""
    return ROOT / file if not file.exists() and file.parts[:1] == ("config",) else file.absolute()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="viscon", description="How pictures constrain the grammar of their captions.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("init", help="write a commented starting study").add_argument("folder", type=Path)
    check = commands.add_parser("check", help="read a study's config and inputs, and report what was found")
    check.add_argument("folder", type=Path, nargs="?", default=Path(), help="the study's folder (default: this one)")
    check.add_argument("--configfile", type=Path, nargs="+", default=[], help=f"default: {STUDY_FILE}, or the demo")
    check.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="override a key")
    commands.add_parser("run", help=f"run Snakemake with these arguments on {STUDY_FILE}, or else on the demo")
    return parser
