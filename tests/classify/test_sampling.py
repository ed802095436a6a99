import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from viscon.classify.pooling import pool_captions
from viscon.classify.sampling import cut_point, draw_sample, fold_of
from viscon.classify.shares import image_shares
from viscon.domain.folds import too_small
from viscon.io.schemas import CAPTIONS, DROPPED, LABELS


def shares(p, collection="c"):
    return pl.DataFrame({"collection": collection, "image_id": [f"{i:05}" for i in range(len(p))], "p": p})


def test_share_counts_eligible_captions_and_pools_languages_by_caption():
    rows = [("a", "en", True), ("a", "en", False), ("a", "en", None), ("a", "de", True), ("b", "en", None)]
    captions = CAPTIONS.frame(
        {"caption_id": str(i), "collection": "c", "image_id": image, "language": language}
        for i, (image, language, _) in enumerate(rows)
    )
    labels = LABELS.frame({"caption_id": str(i), "label": row[2]} for i, row in enumerate(rows))
    found = image_shares(captions.lazy(), labels.lazy()).select("language", "image_id", "n_eligible", "p")
    assert found.rows() == [("de", "a", 1, 1.0), ("en", "a", 2, 0.5), ("mul", "a", 3, pytest.approx(2 / 3))]


@pytest.mark.parametrize(
    ("p", "cut"),
    [
        ([0] * 97 + [0.2, 0.4, 1], 0),  # a rare property: any caption
        ([0] * 45 + [0.2] * 40 + [1] * 15, 0),  # the median, 0.2, would leave 15 above
        ([0] * 10 + [0.5] * 45 + [1] * 45, 0.5),
        ([0.8] * 10 + [1] * 90, 0.8),
    ],
)
def test_cut_is_the_observed_value_nearest_to_half_and_half(p, cut):
    assert cut_point(np.array(p)) == cut


@settings(derandomize=True, deadline=None, max_examples=50)
@given(*[st.lists(st.sampled_from([0.0, 0.2, 0.5, 1.0]), min_size=1, max_size=80)] * 2)
def test_classes_are_equal_in_each_collection_and_fold_whatever_the_row_order(first, second):
    images = pl.concat([shares(first, "a"), shares(second, "b")])
    sample = draw_sample(images, seed=1)
    assert (sample.group_by("collection", "fold").agg(pl.col("y").sum())["y"] == 0).all()
    assert sample.equals(draw_sample(images.reverse(), seed=1))
    for part in sample.partition_by("collection"):
        assert part.filter(y=1)["p"].min() > part.filter(y=-1)["p"].max()


def test_only_the_global_cut_lets_the_collection_predict_the_class():
    images = pl.concat([shares([0.0, 0.2] * 100, "low"), shares([0.8, 1.0] * 100, "high")])
    assert draw_sample(images, 0).filter(collection="high")["y"].mean() == 0
    assert draw_sample(images, 0, cut="global").filter(collection="high")["y"].mean() == 1


def test_folds_are_pinned_by_seed_and_id():
    images = shares([0.0] * 2000)
    assert fold_of(images.head(8), 0).to_list() == [3, 2, 0, 4, 0, 0, 1, 3]
    assert fold_of(images.tail(5), 0).to_list() == fold_of(images, 0).tail(5).to_list()
    assert 0.15 < (fold_of(images, 0) == fold_of(images, 1)).mean() < 0.25


def test_one_changed_label_moves_few_rows_and_another_draw_keeps_the_smaller_class():
    p = [1.0] * 200 + [0.0] * 800
    before, after = draw_sample(shares(p), 0), draw_sample(shares([*p[:-1], 1.0]), 0)
    assert 1 <= len(set(before.rows()) ^ set(after.rows())) <= 4
    redrawn = draw_sample(shares(p), 0, draw=1)
    assert redrawn.filter(y=1).equals(before.filter(y=1))
    assert not redrawn.equals(before)


def test_a_sample_needs_both_classes_in_every_fold():
    assert "none is left" in too_small(draw_sample(shares([0.0] * 50), 0))
    assert "6 after balancing" in too_small(draw_sample(shares([1.0] * 3 + [0.0] * 100), 0))
    assert too_small(draw_sample(shares([1.0, 0.0] * 50), 0)) is None


def test_a_caption_repeats_across_corpora_but_not_within_one(tmp_path):
    texts = {"first": ["A dog runs.", "A dog runs.", "A cat."], "second": ["a dog runs ."] * 3 + ["A bird."]}
    for corpus, captions in texts.items():
        picture = {"corpus": corpus, "collection": "c", "image_id": "1", "language": "en"}
        rows = [{"caption_id": f"{corpus}{i}", "caption": text, **picture} for i, text in enumerate(captions)]
        rows.append({**picture, "caption_id": f"{corpus}-other", "caption": "A cat.", "image_id": corpus})
        CAPTIONS.write(CAPTIONS.frame(rows), tmp_path / corpus)
    pool_captions([tmp_path / corpus for corpus in texts], tmp_path / "out", tmp_path / "dropped")
    assert DROPPED.read(tmp_path / "dropped")["caption_id"].to_list() == ["second0", "second1"]
    assert len(CAPTIONS.read(tmp_path / "out")) == 7
