import pytest

from viscon.core.errors import UserError
from viscon.core.locations import PACKAGE
from viscon.plan.code import code_digest, code_files, imported_names
from viscon.plan.config import validated
from workflows import run_workflow

DEMO = {"corpora": [{"name": "demo"}]}
STAGES = {"corpora", "annotate", "vision", "classify", "analysis", "demo"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"encoder": ["none"]}, "Unknown key 'encoder'. Did you mean 'encoders'"),
        ({"parser": "stanca"}, "parser: Unknown value 'stanca'. Did you mean 'stanza'"),
        ({"svm": {"enigne": "sklearn"}}, "svm: Unknown key 'enigne'. Did you mean 'engine'"),
        ({"corpora": [{"name": "coco", "paht": "x"}]}, r"corpora\[0\]: Unknown key 'paht'. Did you mean 'path'"),
        ({"study": "../elsewhere"}, "study: '../elsewhere' is not allowed"),
        ({"study": "a; rm -r b"}, "is not allowed"),
        ({"study": "a\n"}, "is not allowed"),
        ({"seed": "one"}, "seed: 'one' is not of type 'integer'"),
    ],
)
def test_a_bad_config_is_refused_with_the_place_and_the_nearest_name(config, message):
    with pytest.raises(UserError, match=message):
        validated(DEMO | config)


def test_defaults_fill_nested_and_emptied_keys():
    config = validated(DEMO | {"svm": {"engine": "sklearn"}, "images": None})
    assert (config["svm"]["engine"], config["svm"]["memory_mb"], config["images"]) == ("sklearn", 4000, [])


@pytest.mark.parametrize(
    ("config", "nearest"),
    [
        ({"properties": ["nmu"]}, "num"),
        ({"encoders": ["mocco"]}, "moco"),
        ({"corpora": [{"name": "flikr8k"}]}, "flickr8k"),
    ],
)
def test_an_unknown_name_stops_the_run_without_a_traceback(tmp_path, config, nearest):
    printed = run_workflow(tmp_path, "results/table4.csv", config=config, fails=True)
    assert f"Did you mean '{nearest}'" in printed
    assert "Traceback" not in printed


def test_a_mistake_that_a_job_finds_is_shown_without_a_traceback(tmp_path):
    (tmp_path / "mine.csv").write_text("colour,size\nred,3\n")
    config = {"corpora": [{"name": "mine", "format": "table", "path": "mine.csv"}], "properties": ["neg"]}
    printed = run_workflow(tmp_path, "results/table2.csv", config=config, fails=True)
    assert "mine.csv" in printed.rpartition("viscon error: ")[2].splitlines()[0]
    assert "Traceback" not in printed


def test_a_new_import_joins_a_steps_code_wherever_it_stands(tmp_path):
    before, after = tmp_path / "before.py", tmp_path / "after.py"
    before.write_text("import json\n")
    after.write_text("def step():\n    from viscon.core import features\n")
    assert code_files([before]) == {before}
    assert {PACKAGE / "core/features.py", PACKAGE / "core/store.py"} <= code_files([after])
    assert code_digest(before) != code_digest(after)


def test_a_stage_imports_only_itself_and_the_core():
    for part in [*STAGES, "core"]:
        for file in (PACKAGE / part).rglob("*.py"):
            imported = {name.split(".")[1] for name in imported_names(file) if name.startswith("viscon.")}
            assert imported <= {part, "core"}, file
