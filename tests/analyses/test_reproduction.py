"""config/captions.yaml on the real corpora, against the paper."""

import polars as pl
import pytest
import yaml

from workflows import ROOT, run_workflow

ANIMALS = {"bear", "bird", "cat", "cow", "dog", "elephant", "giraffe", "horse", "sheep", "zebra"}


@pytest.mark.slow
def test_the_papers_corpus_analyses_reproduce(real_data, tmp_path):
    config = yaml.safe_load((ROOT / "config/captions.yaml").read_text())
    config |= {"data_dir": str(real_data), "properties": ["num", "neg"], "objects": []}
    names = ["table3", "table6", "figure3", "figure11"]
    run_workflow(tmp_path, *(f"results/{name}.csv" for name in names), config=config)
    table3, table6, figure3, figure11 = (pl.read_csv(tmp_path / f"results/{name}.csv") for name in names)

    assert table6.select("language_a", "language_b", "r", "n_images").rows() == [
        ("de", "en", pytest.approx(0.87, abs=0.02), 7478),
        ("de", "zh", pytest.approx(0.75, abs=0.02), 7478),
        ("en", "zh", pytest.approx(0.72, abs=0.02), 7478),
    ]
    german = dict(table3.filter(language="de").select("property", "n_images").rows())
    assert german == {"num": pytest.approx(20692, abs=300), "neg": pytest.approx(718, abs=40)}
    assert len(ANIMALS & set(figure3.filter(pl.col("rank") <= 5)["class_name"])) >= 3
    r = dict(figure11.filter(language="de", property="num", unit="caption").select("against", "r").rows())
    assert r["english"] > r["original"] + 0.1
    assert r["english_without_source"] == pytest.approx(r["original"], abs=0.02)
