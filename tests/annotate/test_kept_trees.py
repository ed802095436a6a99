import shutil

from annotators import planned
from frozen import FROZEN
from viscon.annotate import kept_trees as module
from viscon.annotate.tokens import read_trees
from viscon.plan.code import code_files


def test_kept_trees_are_the_repaired_ones_of_the_file_as_it_is(tmp_path, monkeypatch):
    file, folder = tmp_path / "parses.parquet", str(tmp_path / "kept")
    for source in FROZEN.glob("results/shared/parses/scenes-*/original/*/*/*.parquet"):
        shutil.copy(source, file)
        fresh = dict(read_trees([file]))
        assert dict(module.kept_trees([file], folder, fresh)) == fresh
    monkeypatch.delattr(module, "read_trees")
    assert dict(module.kept_trees([file], folder, fresh)) == fresh


def test_trees_are_kept_by_all_that_repairs_them():
    files = {
        file.relative_to(file.parents[1]).as_posix() for file in code_files(planned().labeller("pass", "en").tree_code)
    }
    assert {"annotate/tokens.py", "schemes/clearnlp.py", "repairs/tags.py", "repairs/verbs.txt"} <= files
    assert "properties/passive.py" not in files
