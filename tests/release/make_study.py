"""Made the frozen study in `study/`. All its data are synthetic, and a rule fills in its sheets.

    PYTHONPATH=RELEASE/workflow python make_study.py RELEASE WORKING_FOLDER

RELEASE is a checkout of commit 4483a06. The study stands for what users stored with that release, so it is never
made again by a later one.
"""

import csv
import json
import random
import shutil
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import openpyxl
import polars as pl
from PIL import Image, ImageDraw
from viscon.core.locations import home

from viscon.classify.sampling import fold_of
from viscon.demo.scenes import COLOURS, Scene
from viscon.demo.wording import caption

PER_FOLD = 6
FILES = {
    "config.yaml": """\
study: frozen
device: cpu
corpora:
  - name: scenes
    format: table
    path: captions.tsv
    languages: [en, de]
    translated: [de]
    synthetic: true
images:
  - { collection: scenes, path: pictures, shards: 2 }
objects:
  - { name: boxes, collection: scenes, path: instances.json }
properties: [num, pass]
encoders: [none, imagenet_a1]
table5_encoders: [imagenet_a1]
inference: { permutations: 19, draws: 2 }
figure3: { min_images: 2 }
figure4: { properties: [num], min_images: 2 }
gold:
  - { name: mine, path: gold.tsv }
sheets: { size: 4 }
""",
    "gold.tsv": """\
language\tproperty\tlabel\tcaption
en\tnum\tyes\tTwo dogs run.
en\tnum\tno\tA dog runs.
en\tnum\tyes\tA pair of dogs.
en\tpass\tyes\tA ball is thrown by a boy.
en\tpass\tno\tA boy throws a ball.
""",
    # A second study, with each way to extend viscon that the release's docs show.
    "own.yaml": """\
study: own
device: cpu
corpora:
  - { name: mine, format: my_reader.py, path: descriptions.txt, languages: [en], synthetic: true }
properties:
  - name: weather
    description: The caption mentions the weather.
    words: { en: weather.txt }
  - name: progressive
    regex: { en: '\\b(is|are) \\w+ing\\b' }
  - name: adjective
    dependency: { deprel: amod, head: { upos: NOUN } }
  - { name: long, python: long.py, parse: true, options: { words: 5 }, languages: [en] }
""",
    "weather.txt": "# one entry a line\nrain*\nsunny\n!rainbow*\n",
    "descriptions.txt": """\
1.jpg => A small dog is running in the rain.
1.jpg => A rainbow.
2.jpg => Children play on a sunny beach.
2.jpg => Children are playing.
""",
    "my_reader.py": """\
def read(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        picture, caption = line.split(" => ")
        yield {"image_id": picture, "language": "en", "caption": caption}
""",
    "long.py": """\
from viscon.annotate.interface import Label


def annotator(context):
    limit = context.options["words"]
    assert context.language == "en"

    def annotate(caption):
        if not any(token.upos == "VERB" for token in caption.tokens):
            return Label(None)
        words = caption.text.split()
        return Label(len(words) > limit, evidence=words[limit:])

    return annotate
""",
}


def names_in_fold(fold):
    names = (f"scene{number:03}" for number in count())
    wanted = (name for name in names if fold_of(pl.DataFrame({"collection": "scenes", "image_id": name}), 0)[0] == fold)
    return islice(wanted, PER_FOLD)


def paint(scene, rng):
    """On a random background, so that no two pictures are alike."""
    picture = Image.frombytes("RGB", (6, 6), rng.randbytes(108)).resize((96, 96), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(picture)
    for post in range(4, 96, 12) if scene.fence else []:
        pen.rectangle((post, 20, post + 3, 50), "white")
    for ball in scene.balls:
        pen.ellipse(ball, COLOURS[scene.colour], outline="black", width=2)
    return picture


def write_inputs(folder):
    (folder / "pictures").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    rng, rows, scenes = random.Random(0), [], {}
    for fold in range(5):
        for place, name in enumerate(names_in_fold(fold)):
            lefts = rng.sample(range(0, 90, 19), rng.randint(2, 4) if place % 2 else 1)
            balls = [(left, 70, left + 17, 87) for left in lefts]
            scene = scenes[name] = Scene(rng.choice(list(COLOURS)), balls, None, place < 3, False, True)
            paint(scene, rng).save(folder / f"pictures/{name}.png", optimize=True)
            english = [caption(scene, "en", rng) for _ in range(3)]
            if place == 0:
                english.append("A ball in a half pipe.")  # a numeral by the literal rules only
            rows += [(name, "en", text, "original", "") for text in english]
            rows += [(name, "de", caption(scene, "de", rng), "original", "") for _ in range(3)]
            rows.append((name, "de", caption(scene, "de", rng), "translated", english[0]))
    rows.append((name, "en", "", "original", ""))
    with (folder / "captions.tsv").open("w", encoding="utf-8", newline="") as stream:
        header = ["image_id", "language", "caption", "origin", "source_caption"]
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows([header, *rows])
    boxes = [
        {"image_id": number, "category_id": list(COLOURS).index(scene.colour), "bbox": [left, top, 17, 17]}
        for number, scene in enumerate(scenes.values())
        for left, top, _, _ in scene.balls
    ]
    instances = {
        "images": [{"id": number, "file_name": f"{name}.png"} for number, name in enumerate(scenes)],
        "annotations": [{"id": number, "iscrowd": 0, **box} for number, box in enumerate(boxes)],
        "categories": [{"id": number, "name": f"{colour} ball"} for number, colour in enumerate(COLOURS)],
    }
    (folder / "instances.json").write_text(json.dumps(instances) + "\n")


def fill_in_sheets(folder):
    """One as CSV and one as a workbook. The first row of each is answered wrongly."""
    sheets = sorted(folder.iterdir())

    def sheet(*marks):
        return next(path for path in sheets if all(mark in path.name for mark in marks))

    def answer(row, is_true):
        return "yes" if is_true != (row == 0) else "no"

    table = pl.read_csv(sheet("en", "num", ".csv"), infer_schema=False)
    has_numeral = table["caption"].str.contains("(?i)two|three|four")
    labels = pl.Series([answer(*pair) for pair in enumerate(has_numeral)])
    table.with_columns(label=labels).write_csv(folder / "returned.csv")
    book = openpyxl.load_workbook(sheet("de", "pass", ".xlsx"))
    header, *rows = book.active.iter_rows()
    columns = [cell.value for cell in header]
    for number, row in enumerate(rows):
        row[columns.index("label")].value = answer(number, "gelegt" in row[columns.index("caption")].value)
    book.save(folder / "returned.xlsx")
    for path in sheets:
        path.unlink()


def freeze(folder, target):
    """Without logs, drawings, undocumented working files, the copies directly in results/, and VISCON_HOME's path."""
    working = ["inference", "cases", "gold", "refits", "colours"]
    left_out = shutil.ignore_patterns(".snakemake", "logs", "__pycache__", "*.pdf", "*.html", *working)
    shutil.copytree(folder, target, ignore=left_out)
    for path in {*filter(Path.is_file, target.glob("results/*")), *target.glob("results/**/*.png")}:
        path.unlink()
    for path in target.glob("results/studies/*/provenance.json"):
        path.write_text(path.read_text().replace(str(home()), "VISCON_HOME"))


def main(release, folder):
    def run(*arguments, config="config.yaml"):
        subprocess.run([release / "run", "--cores", "2", *arguments, "--configfile", config], cwd=folder, check=True)

    write_inputs(folder)
    run("snapshot", "--config", "literal_rules=True")
    checks = ["annotator_scores", "annotator_errors", "literal_rules", "validation_sheets"]
    run("all", "changes", "results/captions.parquet", *(f"results/{name}.csv" for name in checks))
    fill_in_sheets(folder / "validation/frozen")
    run("results/validation_scores.csv", "results/validation_errors.csv")
    run("results/captions.parquet", config="own.yaml")
    freeze(folder, Path(__file__).with_name("study"))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
