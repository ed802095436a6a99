import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from viscon.io.schemas import COLUMNS, OBJECTS
from workflows import ROOT

BOXES = 605_000  # about as many as COCO's train2014 has
READ = """
import sys
from pathlib import Path
from viscon.corpora.read import read_objects
from viscon.plan.catalogue import known_format
read_objects([Path(sys.argv[1])], Path(sys.argv[2]), "coco", vars(known_format("boxes", "coco", "coco")))
# getrusage would count the peak of the parent too.
print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000)
"""


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads the peak memory from /proc")
def test_a_large_instances_file_is_streamed(tmp_path):
    rng = random.Random(0)
    outline = json.dumps([[round(rng.uniform(0, 640), 2) for _ in range(60)]])
    with (tmp_path / "instances.json").open("w") as stream:
        stream.write('{"annotations": [')
        for number in range(BOXES):
            box = f'"image_id": {number // 7}, "category_id": 1, "iscrowd": 0, "bbox": [1.5, 2.5, 30.25, 40.75]'
            stream.write(f'{"," if number else ""}{{"segmentation": {outline}, {box}, "id": {number}}}')
        stream.write('], "categories": [{"id": 1, "name": "dog"}]}')
    size = (tmp_path / "instances.json").stat().st_size // 10**6
    command = [sys.executable, "-c", READ, tmp_path / "instances.json", tmp_path / "boxes.parquet"]
    peak = int(subprocess.run(command, cwd=ROOT / "workflow", check=True, capture_output=True).stdout)
    (tmp_path / "instances.json").unlink()
    print(f"{size} MB were read with a peak of {peak} MB")
    assert len(OBJECTS.read(tmp_path / "boxes.parquet")) == BOXES
    assert size > 300
    assert peak < 1000


READ_TABLE = """
import sys
from pathlib import Path
from viscon.corpora.read import read_corpus
from viscon.plan.catalogue import known_format
from viscon.plan.paths import CORPUS_PARTS
out = {part: Path(sys.argv[2], part) for part in CORPUS_PARTS}
read_corpus([Path(sys.argv[1])], out, "mine", "mine", vars(known_format("captions", "table", "mine")), {})
print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000)
"""


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads the peak memory from /proc")
def test_a_large_table_with_further_columns(tmp_path):
    with (tmp_path / "large.csv").open("w", encoding="utf-8") as stream:
        stream.write("image,language,caption," + ",".join(f"measure {number}" for number in range(10)) + "\n")
        for row in range(500_000):
            further = ",".join(f"level {row * number % 99_991}" for number in range(1, 11))
            stream.write(
                f'photo_{row // 5}.jpg,en,"A man’s dog, number {row}, runs along a beach at dusk.",{further}\n'
            )
    command = [sys.executable, "-c", READ_TABLE, tmp_path / "large.csv", tmp_path]
    peak = int(subprocess.run(command, cwd=ROOT / "workflow", check=True, capture_output=True).stdout)
    print(f"{(tmp_path / 'large.csv').stat().st_size // 10**6} MB were read with a peak of {peak} MB")
    assert COLUMNS.read(tmp_path / "columns").shape == (500_000, len(COLUMNS.columns) + 10)
    assert peak < 1500
