"""Each edit, held against the jobs that really ran. The edits build on each other, in one copy of the workflow."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest
from PIL import Image

from small_study import copy_workflow, jobs_in, write_small_study
from viscon.core.hashing import stable_hash
from workflows import run_workflow

pytestmark = pytest.mark.slow

TARGETS = ["results/table4.csv", "results/captions.parquet", "results/figure4.png"]
# How the jobs of the costly rules are named below: by these wildcards.
NAMED_BY = {
    "read_corpus": [],
    "parse_shard": ["language"],
    "annotate_corpus": ["language", "property"],
    "embed_shard": ["shard"],
    "fit_cell": ["encoder", "property"],
}


@dataclass
class Study:
    folder: Path
    root: Path
    config: dict

    def run(self, *arguments, **options):
        return run_workflow(self.folder, *arguments, config=self.config, root=self.root, **options)

    def fits(self):
        return {path: path.stat().st_mtime_ns for path in self.folder.glob("results/shared/fits/*.npy")}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reruns")
    config = write_small_study(folder, properties=["neg", "verb"])
    config["objects"] = [{"name": "boxes", "collection": "scenes", "path": "instances.json"}]
    study = Study(folder, copy_workflow(tmp_path_factory.mktemp("workflow")), config)
    study.run(*TARGETS, "results/table2.csv")
    (folder / "kept").mkdir()
    for name in ["captions.parquet", "table2.csv", "table4.csv"]:
        (folder / "kept" / name).write_bytes((folder / "results" / name).read_bytes())
    return study


def append(path, text):
    with path.open("a", encoding="utf-8") as stream:
        stream.write(text)


def touch_everything_and_check_out_and_back(study):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=study.root, check=True, capture_output=True)

    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "All")
    git("checkout", "-b", "other")
    append(study.root / "resources/lexicons/en/negation.txt", "hardly\n")
    append(study.root / "workflow/viscon/vision/embed.py", "# edited\n")
    git("commit", "-am", "Edit")
    git("checkout", "main")
    for path in [*study.root.rglob("*"), *study.folder.glob("*.*")]:
        os.utime(path)


def add_an_unused_word(study):
    append(study.root / "resources/lexicons/en/negation.txt", "scarcely\n")


def add_a_used_word_with_an_old_time(study):
    path = study.root / "resources/lexicons/en/negation.txt"
    append(path, "yellow\n")
    os.utime(path, (0, 0))


def edit_a_property_module(study):
    append(study.root / "workflow/viscon/annotate/properties/verbal_root.py", "# edited\n")


def edit_a_figure(study):
    append(study.root / FIGURE_MODULE, "# edited\n")


def touch_the_pictures(study):
    for path in study.folder.glob("pictures/*"):
        os.utime(path)


def edit_what_embedding_and_parsing_import(study):
    for module in ("vision/embed.py", "annotate/parsers/with_spacy.py"):
        append(study.root / "workflow/viscon" / module, "# edited\n")


def replace_a_picture(study):
    Image.new("RGB", (50, 50), "teal").save(study.folder / "pictures/synthetic0000.png")


def add_a_corpus(study):
    (study.folder / "more.csv").write_text("image_id,caption\nsynthetic0001,A ball rolls.\n")
    more = {"name": "more", "format": "table", "path": "more.csv", "language": "en", "collection": "scenes"}
    study.config["corpora"].append(more)


def replace_a_caption_file(study):
    (study.folder / "more.csv").write_text("image_id,caption\nsynthetic0001,A ball falls.\n")


def add_an_encoder(study):
    study.config["encoders"].append("imagenet_a1")


FIGURE_MODULE = "workflow/viscon/analysis/figures/counts.py"
ALL_FITS = ["fit_cell none neg", "fit_cell none verb"]
ONE_CORPUS = [
    "read_corpus",
    "parse_shard en",
    *(f"annotate_corpus en {name}" for name in ["neg", "verb", "num", "quant"]),
]
EDITS = [  # the edit, the costly jobs, and how many SVMs are solved (None: it depends on the labels)
    (add_an_unused_word, ["annotate_corpus en neg", "fit_cell none neg"], 0),
    (add_a_used_word_with_an_old_time, ["annotate_corpus en neg", "fit_cell none neg"], 1),
    (edit_a_property_module, ["annotate_corpus en verb", "annotate_corpus de verb", "fit_cell none verb"], 0),
    (edit_a_figure, [], 0),
    (touch_the_pictures, [], 0),
    (edit_what_embedding_and_parsing_import, [], 0),
    (replace_a_picture, [f"embed_shard {stable_hash(['synthetic0000'], 'shard')[0] % 2}", *ALL_FITS], None),
    (add_a_corpus, [*ONE_CORPUS, *ALL_FITS], None),
    (replace_a_caption_file, [*ONE_CORPUS, *ALL_FITS], 0),
    (add_an_encoder, ["embed_shard 0", "embed_shard 1", "fit_cell imagenet_a1 neg", "fit_cell imagenet_a1 verb"], 2),
]


def test_a_touch_a_checkout_other_cores_and_another_hash_seed_rerun_nothing(study):
    touch_everything_and_check_out_and_back(study)
    assert "Nothing to be done" in study.run(*TARGETS, "--cores", "7", env={"PYTHONHASHSEED": "12345"})


@pytest.mark.parametrize(("edit", "expected", "solved"), EDITS, ids=[edit.__name__ for edit, _, _ in EDITS])
def test_an_edit_reruns_only_what_it_touches(study, edit, expected, solved):
    kept = study.fits()
    edit(study)
    jobs = jobs_in(study.run(*TARGETS))
    costly = [" ".join([rule, *map(wildcards.get, NAMED_BY[rule])]) for rule, wildcards in jobs if rule in NAMED_BY]
    assert sorted(costly) == sorted(expected)
    assert kept.items() <= study.fits().items()
    if solved is not None:
        assert len(study.fits()) - len(kept) == solved
    if edit is edit_a_figure:
        assert [rule for rule, _ in jobs] == ["figure_4", "publish"]


def test_an_own_property_reaches_tables_and_figures_and_reruns_nothing_else(study):
    config = study.config | {"study": "own", "encoders": ["none"], "figure4": {"min_images": 2}}
    config["properties"] = [*config["properties"], {"name": "fence", "words": {"en": ["left"]}}]
    jobs = jobs_in(run_workflow(study.folder, *TARGETS, config=config, root=study.root))
    assert {wildcards["property"] for rule, wildcards in jobs if rule == "annotate_corpus"} == {"fence"}
    assert not {rule for rule, _ in jobs} & {"parse_shard", "embed_shard"}
    assert pl.read_csv(study.folder / "results/table4.csv").filter(property="fence")["n_images"].item() > 0
    assert "fence" in pl.read_csv(study.folder / "results/studies/own/figure4.csv")["property"]


def test_changes_lists_the_captions_and_cells_that_an_edit_moved(study):
    add_a_used_word_with_an_old_time(study)
    study.run("changes", "--config", "snapshot=kept")
    old = pl.read_parquet(study.folder / "kept/captions.parquet")
    expected = old.filter(pl.col("caption").str.contains("yellow"), ~pl.col("neg"))
    changed = pl.read_csv(study.folder / "results/changed_labels.csv")
    assert sorted(changed["caption_id"]) == sorted(expected["caption_id"]) != []
    assert changed.select("property", "old_label", "new_label", "new_evidence").unique().rows() == [
        ("neg", "no", "yes", "yellow")
    ]
    moved = pl.read_csv(study.folder / "results/changed_cells.csv").filter(table="table2", measure="mean_p")
    assert moved.filter(language="en", property="neg")["difference"].item() > 0
    assert moved.filter(language="de").is_empty()
