"""Which embed jobs the real workflow runs after each kind of change."""

import numpy as np
import pytest
from PIL import Image

from viscon.core.schemas import FEATURE_IDS
from viscon.plan.corpora import CorporaPlan
from viscon.plan.study import Study
from viscon.plan.vision import VisionPlan
from workflows import run_workflow


@pytest.mark.slow
def test_only_shards_with_new_pictures_are_embedded_again(tmp_path):
    (tmp_path / "pictures").mkdir()

    def paint(name, shade):
        Image.new("RGB", (8, 8), (shade, 0, 0)).save(tmp_path / "pictures" / f"{name}.png")

    def corpus(name, *pictures):
        rows = "".join(f"{picture}\ten\tA square.\n" for picture in pictures)
        (tmp_path / f"{name}.tsv").write_text(f"image_id\tlanguage\tcaption\n{rows}")
        return {"name": name, "format": "table", "path": f"{name}.tsv", "collection": "mine"}

    for number in range(4):
        paint(number, 50 * number)
    images = {"collection": "mine", "path": str(tmp_path / "pictures"), "shards": 2}
    first = {"corpora": [corpus("first", 0, 1)], "images": [images], "encoders": ["none"], "device": "cpu"}
    study = Study(first, None)
    targets = VisionPlan(study, CorporaPlan(study)).features("none")

    def embedded(config):
        check = f"results/studies/{config.get('study', 'study')}/pictures/dropped.parquet"
        run_workflow(tmp_path, *targets, check, config=config)
        return [(tmp_path / target).stat().st_mtime_ns for target in targets]

    incomplete = first | {"corpora": [corpus("incomplete", 0, "absent")]}
    assert "1 of the 2 captioned pictures" in run_workflow(tmp_path, *targets, config=incomplete, fails=True)
    assert not (tmp_path / "logs/shared/embed_shard").exists()

    before = embedded(first)
    second = first | {"study": "second", "corpora": [*first["corpora"], corpus("second", 2, "absent")]}
    second["images"] = [images | {"allow_missing": True}]
    assert embedded(second) == before

    holds_it = ["3" in FEATURE_IDS.read((tmp_path / target).with_suffix(".parquet"))["image_id"] for target in targets]
    old = np.load(tmp_path / targets[holds_it.index(True)])
    paint(3, 255)
    run_workflow(tmp_path, "rescan", config=second)
    assert "read_picture_names_again" in run_workflow(tmp_path, "rescan", "--dry-run", config=second)
    assert [new != time for new, time in zip(embedded(second), before, strict=True)] == holds_it
    assert (np.load(tmp_path / targets[holds_it.index(True)]) != old).any(axis=1).sum() == 1
