"""config/paper.yaml: its plan without data, and a whole run on miniature corpora with local test checkpoints."""

import polars as pl
import pytest
import yaml

import checkpoints
from miniatures import write_miniatures
from small_study import jobs_in
from workflows import ROOT, run_workflow

PAPER = yaml.safe_load((ROOT / "config/paper.yaml").read_text())


def test_a_dry_run_plans_every_cell_without_data(tmp_path):
    printed = run_workflow(tmp_path, "--dry-run", config=PAPER)
    jobs = jobs_in(printed)
    fits = [wildcards for rule, wildcards in jobs if rule == "fit_cell"]
    assert (len(fits), sum(cell["language"] == "mul" for cell in fits)) == (36, 20)
    assert sum(rule == "read_corpus" for rule, _ in jobs) == 9
    assert {wildcards["language"] for rule, wildcards in jobs if rule == "parse_shard"} == {"en", "de", "zh"}


def test_table_6_needs_no_picture_parser_or_torch(tmp_path):
    rules = {rule for rule, _ in jobs_in(run_workflow(tmp_path, "results/table6.csv", "--dry-run", config=PAPER))}
    assert "annotate_corpus" in rules
    assert [rule for rule in rules if rule.startswith(("parse_", "embed_", "fit_", "read_picture"))] == []


@pytest.mark.slow
def test_the_paper_runs_on_nine_native_layouts(tmp_path):
    encoders = ["none"]
    for name in ["imagenet", "moco", "clip"]:
        getattr(checkpoints, f"write_{name}")(tmp_path / f"{name}.pt")
        encoders.append({"name": name, "path": f"{name}.pt"})
    config = PAPER | write_miniatures(tmp_path / "data") | {"parser": "spacy", "encoders": encoders, "device": "cpu"}
    config |= {"figure3": {"min_images": 2}, "figure4": {"min_images": 2}}
    names = ["table1.csv", "table4.csv", "table5.csv", "table6.tex", "comparison.csv", "passive_pairs.png"]
    names += [f"figure{number}.{suffix}" for number in (3, 4, 11) for suffix in ("pdf", "csv")]
    run_workflow(tmp_path, *(f"results/{name}" for name in names), config=config)

    def read(name):
        return pl.read_csv(tmp_path / f"results/studies/paper/{name}.csv")

    assert set(read("table1")["corpus"]) >= {corpus["name"] for corpus in PAPER["corpora"]}
    assert read("table4")["accuracy"].count() == 20
    assert read("table5")["encoder"].unique().to_list() == ["moco"]
    assert read("table5").filter(note="unsupported")["language"].to_list() == ["ja"] * 4
    assert read("table6").select("collection", "language_a", "language_b").n_unique() == 6
    assert set(read("figure4")["collection"]) == {"coco", "flickr"}
    assert set(read("figure11")["language"]) == {"de", "zh"}
    assert not read("comparison")["same_data"].any()
