"""Writes the demo as a user's corpus would lie on disk: a table of captions, a folder of pictures, and boxes."""

import csv
import json
import random
from pathlib import Path
from typing import Any

from viscon.demo.scenes import SIZE, Scene, draw, random_scene
from viscon.demo.wording import LANGUAGES, caption

_CAPTIONS_PER_LANGUAGE = 3
_CLASSES = ["ball", "person"]


def write_demo(captions: Path, pictures: Path, instances: Path, count: int = 480) -> None:
    pictures.mkdir()
    scenes: dict[str, Scene] = {}
    with captions.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t", lineterminator="\n")
        table.writerow(["image_id", "language", "caption"])
        for number in range(count):
            name, rng = f"synthetic{number:04}", random.Random(number)
            scene = scenes[name] = random_scene(rng)
            draw(scene, rng).save(pictures / f"{name}.png")
            for language in LANGUAGES:
                table.writerows((name, language, caption(scene, language, rng)) for _ in range(_CAPTIONS_PER_LANGUAGE))
    instances.write_text(json.dumps(_coco_instances(scenes)))


def _coco_instances(scenes: dict[str, Scene]) -> dict[str, Any]:
    boxes = [
        {"image_id": number, "category_id": category, "iscrowd": 0, "bbox": [left, top, right - left, bottom - top]}
        for number, scene in enumerate(scenes.values())
        for category, group in enumerate([scene.balls, [scene.person] if scene.person else []])
        for left, top, right, bottom in group
    ]
    return {
        "info": {"description": "Synthetic scenes of the viscon demo"},
        "images": [
            {"id": number, "file_name": f"{name}.png", "width": SIZE, "height": SIZE}
            for number, name in enumerate(scenes)
        ],
        "annotations": [{"id": number, **box} for number, box in enumerate(boxes)],
        "categories": [{"id": number, "name": name} for number, name in enumerate(_CLASSES)],
    }
