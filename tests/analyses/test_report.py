"""The default target, on a study that has captions and nothing else."""

import re
from html.parser import HTMLParser

import polars as pl
import pytest
from PIL import Image

from made_up import ABOUT, HOSTILE, table_files
from viscon.io.schemas import PICTURES
from viscon.report.cases import CASES
from viscon.report.page import write_report
from viscon.report.tables import write_table
from workflows import run_workflow


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.marked, self.text = [], [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data
        if self.tags[-1:] == ["mark"]:
            self.marked.append(data)

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")


def test_the_page_holds_its_pictures_and_fonts_and_captions_stay_text(tmp_path):
    Image.new("RGB", (900, 600), "red").save(tmp_path / "red.png")
    PICTURES.write(PICTURES.frame([("c", '"><b>', str(tmp_path / "red.png"), "digest", None)]), tmp_path / "i.parquet")
    captions = [*(("en", text) for text in [*HOSTILE, "{{ 1 + 1 }}"]), ("zh", "两只狗")]
    rows = [("Group", 1, 1, "c", '"><b>', "", *caption, True, ["<script>", "两"]) for caption in captions]
    CASES.write(CASES.frame(rows), tmp_path / "cases.parquet")
    sizes = dict.fromkeys(["n_images", "n_captions", "n_translated", "n_distinct_images", "n_distinct_captions"], 1)
    table1 = pl.DataFrame([{"language": "en", "corpus": "mine", "collection": "c", **sizes}])
    write_table(table1, table_files(tmp_path), ABOUT)
    same = {"section": "All", "files": [], "left_out": None, "layout": "viscon.analyses.corpus_sizes.layout:lay_out"}
    parts = [{"name": name, "title": name, "guide": name, **same} for name in ("table1", "examples")]
    write_report(
        sources={"table1": {"table": tmp_path / "out.data"}, "examples": {"cases": tmp_path / "cases.parquet"}},
        indexes=[tmp_path / "i.parquet"],
        out=tmp_path / "report.html",
        parts=parts,
        facts={"settings": {}, "sources": {}, "properties": [{"name": "x", "description": "<b>", "languages": []}]},
        about=ABOUT | {"synthetic": True},
    )
    page = Page(tmp_path / "report.html")
    assert all(caption in page.text for _, caption in captions)
    assert not {"script", "b", "link"} & set(page.tags)
    assert page.marked == ["<script>", "两"]
    assert {address.partition(",")[0] for address in page.addresses if address[0] != "#"} == {"data:image/jpeg;base64"}
    assert re.findall(r"url\((.{13})", page.text) == ["data:font/ttf"]
    assert "Synthetic data" in page.text


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captions_only")
    captions = ["Two dogs run.", "A dog runs.", "Three cats sleep.", " "]
    pl.DataFrame({"image_id": ["a", "a", "b", "b"], "caption": captions}).write_csv(folder / "mine.csv")
    corpus = {"name": "mine", "format": "table", "path": "mine.csv", "language": "en"}
    return folder, {"study": "mine", "corpora": [corpus], "properties": ["num"]}


@pytest.mark.slow
def test_the_default_target_leaves_out_what_the_study_has_no_data_for(study):
    folder, config = study
    printed = run_workflow(folder, config=config)
    assert not re.search(r"rule (parse|embed|fit)_", printed)
    text = Page(folder / "results/report.html").text
    for reason in ("has no pictures", "no collection has boxes", "has no translations", "labelled in two languages"):
        assert reason in text
    assert "0.75 (2)" in text  # Table 2: P is 1/2 and 1
    assert "1 caption" in text  # the blank one
    comparison = pl.read_csv(folder / "results/comparison.csv").filter(item="table2", quantity="mean_p")
    assert comparison.drop_nulls("ours").select("printed", "ours", "same_data").rows() == [(0.13, 0.75, False)]


def test_corpus_analyses_need_no_parser_picture_or_torch(study):
    folder, config = study
    (folder / "pictures").mkdir(exist_ok=True)
    config = config | {"properties": ["num", "verb"], "images": [{"collection": "mine", "path": "pictures"}]}
    targets = [f"results/{name}" for name in ("table1.tex", "table6.md", "figure3.pdf", "figure4.png", "figure11.png")]
    printed = run_workflow(folder, *targets, "--dry-run", "--forceall", config=config | {"study": "dry"})
    assert "rule figure_4" in printed
    assert not re.search(r"rule (parse|embed|fit)_", printed)


def test_an_unknown_property_for_a_figure_is_refused(study):
    folder, config = study
    printed = run_workflow(folder, "--dry-run", config=config | {"figure4": {"properties": ["qant"]}}, fails=True)
    assert "figure4.properties: Unknown property 'qant'. Did you mean 'quant'?" in printed
