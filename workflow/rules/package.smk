# Makes the package viscon importable, wherever this file was read from.
import io
import runpy
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.sourcecache import HostingProviderFile


def unpacked(source):
    """The workflow folder of a `module` from github() or gitlab(), of which Snakemake reads single files only."""
    repository = source.hosted_repo.repo
    commit = repository.commit(source.ref).hexsha
    tree = Path(".snakemake/viscon-source", commit).absolute()
    if not tree.exists():
        tree.parent.mkdir(parents=True, exist_ok=True)
        archive = io.BytesIO()
        repository.archive(archive, commit)
        with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
            with tarfile.open(fileobj=io.BytesIO(archive.getvalue())) as files:
                files.extractall(Path(scratch, "tree"), filter="data")
            with suppress(OSError):  # another run was faster
                Path(scratch, "tree").rename(tree)
    return tree / Path(source.path).parents[1]


def launcher():
    source = workflow.included_stack[-1]
    folder = unpacked(source) if isinstance(source, HostingProviderFile) else Path(workflow.snakefile).parents[1]
    # In a checkout the package is in the workflow folder; in an installed wheel it is above.
    for place in ("viscon", "../.."):
        if (file := folder / place / "launch.py").is_file():
            return str(file)
    raise WorkflowError(
        "viscon's Snakefile needs the files around it. Name it by its path, by github() or by gitlab()."
    )


runpy.run_path(launcher())
