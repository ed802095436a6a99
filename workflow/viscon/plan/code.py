"""The code that a step depends on, derived from its imports."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from viscon.core.files import file_digest
from viscon.core.locations import PACKAGE


def source_file(module: str) -> Path | None:
    """The file of a module of this package; None for any other name."""
    package, *parts = module.split(".")
    if package != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*parts)
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


@cache
def imported_names(file: Path) -> frozenset[str]:
    """Every dotted name that a file imports, inside functions too."""
    names: set[str] = set()
    for node in ast.walk(ast.parse(file.read_bytes(), str(file))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
    return frozenset(names)


def code_files(dependencies: Iterable[str | Path]) -> set[Path]:
    """The given modules (names) and files (paths), and all of this package that they import."""
    pending = [item if isinstance(item, Path) else _required_file(item) for item in dependencies]
    files: set[Path] = set()
    while pending:
        file = pending.pop()
        if file not in files:
            files.add(file)
            if file.suffix == ".py":
                pending.extend(filter(None, map(source_file, imported_names(file))))
    return files


@cache
def code_digest(*dependencies: str | Path) -> str:
    """A digest of contents alone, so that neither a touch nor a move of the workflow changes it."""
    digests = sorted(map(_content_digest, code_files(dependencies)))
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


_content_digest = cache(file_digest)


def _required_file(module: str) -> Path:
    file = source_file(module)
    if file is None:
        raise ModuleNotFoundError(f"No module named '{module}'")
    return file
