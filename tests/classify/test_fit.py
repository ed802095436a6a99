import logging

import numpy as np
import pytest
from sklearn.svm import SVC

from viscon.classify.fit import fit_cell
from viscon.io.schemas import FEATURE_IDS, PREDICTIONS, SAMPLE


@pytest.mark.parametrize("engine", ["viscon", "sklearn"])
def test_a_fit_keeps_each_images_decision_and_is_solved_again_only_for_new_content(tmp_path, caplog, engine):
    caplog.set_level(logging.INFO)
    y, folds = np.tile([1, -1], 20), np.arange(40) % 5
    X = (np.random.default_rng(0).normal(size=(40, 6)) + y[:, None] / 2).astype(np.float32)
    SAMPLE.write(SAMPLE.frame(("c", str(i), 0.0, y[i], folds[i]) for i in range(40)), tmp_path / "sample")
    FEATURE_IDS.write(FEATURE_IDS.frame(("c", str(i)) for i in range(40)).reverse(), tmp_path / "0.parquet")

    def solves(features, solver="v1"):
        caplog.clear()
        np.save(tmp_path / "0.npy", features[::-1])
        svm = {"engine": engine, "memory_mb": 100, "gpu_from": 100}
        fit_cell(tmp_path / "sample", [tmp_path / "0.npy"], tmp_path / "out", svm, solver, "cpu", tmp_path / "fits", 1)
        return "solving 40 images" in caplog.text

    assert solves(X)
    assert not solves(X)
    expected = SVC().fit(X[folds != 0], y[folds != 0]).decision_function(X[folds == 0])
    assert PREDICTIONS.read(tmp_path / "out").filter(fold=0)["decision"].to_list() == pytest.approx(expected, abs=0.01)
    (kept,) = (tmp_path / "fits").iterdir()
    whole = kept.read_bytes()
    for damaged in (b"", whole[:200], whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]):
        kept.write_bytes(damaged)
        assert solves(X) and kept.read_bytes() == whole
    assert solves(X, solver="v2")
    X[7, 2] += 1
    assert solves(X)
