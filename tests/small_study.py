"""A study of a few drawn scenes, for tests of the workflow's own behaviour."""

import re
import shutil
from collections import Counter

import polars as pl

from viscon.demo.corpus import write_demo
from workflows import ROOT, run_workflow


def write_small_study(folder, languages=("en", "de"), properties=("num", "neg"), shards=2):
    write_demo(folder / "captions.tsv", folder / "pictures", folder / "instances.json", count=40)
    captions = pl.read_csv(folder / "captions.tsv", separator="\t")
    captions.filter(pl.col("language").is_in(languages)).write_csv(folder / "captions.tsv", separator="\t")
    corpus = {"name": "small", "format": "table", "path": "captions.tsv", "languages": list(languages)}
    return {
        "study": "small",
        "device": "cpu",
        "corpora": [{**corpus, "collection": "scenes", "synthetic": True}],
        "images": [{"collection": "scenes", "path": "pictures", "shards": shards}],
        "properties": list(properties),
        "encoders": ["none"],
    }


def copy_workflow(target):
    """A copy of the workflow that a test may edit."""
    for name in ["config", "envs", "profiles", "resources", "workflow"]:
        shutil.copytree(ROOT / name, target / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["Snakefile", "run", "pyproject.toml"]:
        shutil.copy2(ROOT / name, target / name)
    return target


def jobs_in(printed):
    """The jobs that a run started, each as its rule and its wildcards."""
    jobs = []
    for rule, details in re.findall(r"^ *(?:local)?rule (\w+):\n((?: {4,}\w+: .*\n)+)", printed, re.MULTILINE):
        wildcards = re.search(r"wildcards: (.*)", details)
        jobs.append((rule, dict(pair.split("=", 1) for pair in wildcards[1].split(", ")) if wildcards else {}))
    return jobs


def rules_in(printed):
    return Counter(rule for rule, _ in jobs_in(printed))


def rule_names(folder, *arguments):
    return set(re.findall(r"^(\w+)(?: \(.*)?$", run_workflow(folder, "--list-rules", *arguments), re.MULTILINE))
