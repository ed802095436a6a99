"""The rules of every language on written cases, and on the blind sheets of real captions."""

import csv
import hashlib
import json
from functools import cache
from pathlib import Path

import polars as pl
import pytest

from annotators import builtin, planned
from parse.parsing import assert_is_tree, parse, spacy_model
from viscon.annotate.accuracy import measured
from viscon.annotate.conllu import read_conllu
from viscon.annotate.texts import label_texts
from viscon.domain.cleaning import clean
from viscon.validation.gold_files import read_cases

FOLDER = Path(__file__).parents[1] / "cases"
CASES = read_cases(FOLDER / "languages.tsv", "table")
SHEETS = {file.stem: file for file in sorted(FOLDER.glob("blind/*.tsv"))}  # model-labelled, by each caption's digest
LABELS = {"yes": True, "no": False, "na": None}
plan = cache(planned)


def labels(property, language, texts, trees=None):
    needs_trees = plan().labeller(property, language).method.parse
    trees = trees or (parse(texts, spacy_model(language), language) if needs_trees else [()] * len(texts))
    return [builtin(property, language)(text, tree).value for text, tree in zip(texts, trees, strict=True)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.language}:{case.property}-{case.caption}")
def test_label(case):
    assert labels(case.property, case.language, [case.caption]) == [case.label]


def test_repairs_can_be_turned_off():
    text = ["Um homem andando na praia."]
    repaired, bare = (planned(repairs=repairs).labeller("verb", "pt") for repairs in (True, False))
    assert [label_texts(labeller, text)[0].value for labeller in (repaired, bare)] == [False, True]
    assert repaired.variant != bare.variant
    assert planned(repairs=False).labeller("num", "pt") == plan().labeller("num", "pt")


@pytest.fixture(scope="module")
def real_captions(real_data):
    tables = [
        "didec/descriptions.csv",
        "flickr30k-pt/flickr8k_pt.csv",
        "flickr8k-tr/captions.csv",
        "flickr8k/captions.txt",
    ]
    texts = [text for name in tables for text in pl.read_csv(real_data / name)["caption"].drop_nulls()]
    texts += pl.read_parquet(real_data / "xm3600/captions_33_languages.parquet")["caption"].to_list()
    coco = json.loads((real_data / "coco/annotations/captions_val2017.json").read_bytes())
    texts += [entry["caption"] for entry in coco["annotations"]]
    spellings = {spelling for text in texts for spelling in (text, clean(text, ""))}
    return {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in spellings}


@pytest.mark.parametrize("language", SHEETS, ids=lambda code: f"{code}:")
def test_the_rules_do_no_worse_on_the_blind_sheets_than_was_published(real_captions, language):
    rows = list(csv.DictReader(SHEETS[language].read_text().splitlines(), delimiter="\t"))
    texts = [real_captions[row.pop("digest")] for row in rows]
    trees = parse(texts, spacy_model(language), language) if "pass_any" in rows[0] else None
    for tree in trees or ():
        assert_is_tree(tree)
    for property in rows[0]:
        pairs = list(
            zip(labels(property, language, texts, trees), (LABELS[row[property]] for row in rows), strict=True)
        )
        score = measured()[property, language]
        assert pairs.count((True, True)) + pairs.count((False, False)) >= score.right_yes + score.right_no, property


@pytest.mark.slow
def test_the_english_repairs_cost_short_treebank_sentences_under_three_points(real_data):
    gold = {text: tree for text, tree in read_conllu(real_data / "gold/ud/en_ewt-ud-dev.conllu.gz") if len(tree) <= 12}
    for property in ("verb", "tran", "pass"):
        right = labels(property, "en", list(gold), list(gold.values()))
        scores = []
        for repairs in (True, False):
            found = [label.value for label in label_texts(plan().labeller(property, "en", repairs=repairs), list(gold))]
            hits = sum(bool(a and b) for a, b in zip(right, found, strict=True))
            scores.append(200 * hits / (right.count(True) + found.count(True)))
        assert scores[0] > scores[1] - 3, property
