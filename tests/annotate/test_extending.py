"""The recipes of docs/properties.md and docs/languages.md in one real run, on French with its spaCy model."""

import polars as pl
import pytest

from workflows import run_workflow

pytestmark = pytest.mark.slow

EXPECTED = {
    "Deux enfants mangent une pomme.": {"num", "verb", "tran", "family"},
    "Le chien ne dort pas.": {"neg", "verb"},
    "Le ballon est lancé par un garçon.": {"pass", "verb", "long"},
    "Une voiture rouge sous la pluie !": {"adjective", "shout", "long"},
}
PROPERTIES = [
    *["num", "neg", "pass", "tran", "verb", "quant"],
    {"name": "family", "words": {"fr": ["enfant*", "mère"]}},
    {"name": "shout", "regex": {"fr": "!$"}},
    {"name": "adjective", "dependency": {"deprel": "amod", "head": {"upos": "NOUN"}}},
    {"name": "long", "python": "long.py", "options": {"words": 5}},
]
PYTHON_FILE = """
from viscon.annotate.interface import Label

def annotator(context):
    return lambda caption: Label(len(caption.text.split()) > context.options["words"])
"""
TREEBANK = """# text = Une femme regarde un livre.
1 Une un DET _ _ 2 det _ _
2 femme femme NOUN _ _ 3 nsubj _ _
3 regarde regarder VERB _ VerbForm=Fin 0 root _ _
4 un un DET _ _ 5 det _ _
5 livre livre NOUN _ _ 3 obj _ _
6 . . PUNCT _ _ 3 punct _ _
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    header, *words = TREEBANK.splitlines()
    files = {
        "fr.tsv": "image_id\tlanguage\tcaption\n" + "".join(f"{i}\tfr\t{text}\n" for i, text in enumerate(EXPECTED)),
        "lexicons/negation.txt": "ne\nn'\npas\nsans\n",
        "long.py": PYTHON_FILE,
        "fr.conllu": "\n".join([header, *(line.replace(" ", "\t") for line in words)]),
        "gold.tsv": "language\tproperty\tlabel\tcaption\nfr\tneg\tyes\tJamais.\nsw\tquant\tyes\tWengi.\n",
    }
    (folder / "lexicons").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    config = {
        "corpora": [{"name": "mine", "format": "table", "path": "fr.tsv", "languages": ["fr"]}],
        "languages": {"fr": {"spacy": "fr_core_news_md", "lexicons": "lexicons"}},
        "properties": PROPERTIES,
        "gold": [{"name": "tree", "path": "fr.conllu", "language": "fr"}, {"name": "rows", "path": "gold.tsv"}],
    }
    targets = ["captions.parquet", "table2.csv", "annotator_scores.csv", "validation_sheets.csv"]
    run_workflow(folder, *(f"results/{name}" for name in targets), config=config)
    return folder / "results"


def test_every_property_labels_french(results):
    rows = pl.read_parquet(results / "captions.parquet").to_dicts()
    assert {row["caption"]: {name for name, value in row.items() if value is True} for row in rows} == EXPECTED
    assert [row["quant"] for row in rows] == [False] * 4  # the list that ships


def test_own_properties_reach_the_tables_and_sheets(results):
    table = pl.read_csv(results / "table2.csv").filter(language="fr")
    means = dict(table.select("property", "mean_p").iter_rows())
    assert [means[name] for name in ("family", "shout", "adjective", "long")] == [0.25, 0.25, 0.25, 0.5]
    sheet = pl.read_csv(results / "validation_sheets.csv").row(by_predicate=pl.col("property") == "long", named=True)
    assert pl.read_csv(results.parent / sheet["sheet"]).height == 4


def test_treebank_and_table_are_scored(results):
    scores = pl.read_csv(results / "annotator_scores.csv")
    assert scores.filter(gold="tree", property="tran").select("parser", "recall").rows() == [
        ("spacy-fr_core_news_md", 100)
    ]
    assert scores.filter(gold="rows").select("property", "recall", pl.col("note").is_not_null()).rows() == [
        ("neg", 0, False),
        ("quant", None, True),
    ]
