"""The report and the explorer in Chromium, opened from the disk."""

import os
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from made_up_pages import EXPLORED, MARKUP, write_made_up_explorer, write_made_up_report

DESKTOP, PHONE = 1280, 375
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def tab(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    return page, faults


@pytest.fixture
def visit(tab):
    """Opens a file. A script's error, a dialog or a request to the network fails the test."""
    page, faults = tab

    def go(path, width=DESKTOP, choices=""):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#{choices}")
        return page

    faults.clear()
    yield go
    assert faults == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write_made_up_report(tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    return write_made_up_explorer(tmp_path_factory.mktemp("explorer #1"))


def names(page):
    return page.locator(".card p.small").all_text_contents()


def beyond_the_edge(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.filter(one => one.getBoundingClientRect().right > innerWidth).length"
    )


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_answer_is_on_the_first_screen_and_leads_to_its_evidence(visit, report, width):
    page = visit(report, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.get_by_text("The picture predicts it, with 73% accuracy")).to_be_in_viewport(ratio=1)
    page.get_by_text("It also holds separately in English, German").click()
    expect(page.get_by_role("heading", name="Tests")).to_be_in_viewport()


def test_a_phone_shows_every_value_of_a_wide_table_under_its_heading(visit, report):
    page = visit(report, PHONE)
    assert page.locator("#table3 td").count() == 22
    assert beyond_the_edge(page, "td") == 0
    heading = page.locator("#table3 td").last.evaluate("cell => getComputedStyle(cell, '::before').content")
    assert heading == '"language17"'


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_explorer_shows_every_picture_with_its_evidence(visit, explorer, width):
    page = visit(explorer, width)
    expect(page.locator("#count")).to_have_text("53 pictures, 56 captions")
    expect(page.locator(".card img").first).to_have_js_property("naturalWidth", 280)
    assert page.locator("mark").all_text_contents() == ["Two", "Zwei", "two"]
    assert beyond_the_edge(page, "body *") == 0
    page.get_by_role("button", name="Show more").click()
    assert names(page) == sorted({row[0] for row in EXPLORED[:-1]})
    expect(page.locator("#more")).to_be_hidden()
    expect(page.locator("#lost")).to_be_hidden()
    assert page.locator("#sample").count() == 0


def test_the_studys_text_stays_text_in_the_explorer(visit, explorer):
    page = visit(explorer)
    page.get_by_label("mode").select_option(MARKUP)
    assert names(page) == page.locator(".card li").all_text_contents() == [MARKUP]
    assert page.locator("#description").text_content() == f"Numerals: {MARKUP}"
    assert page.locator("b, img[src=x]").count() == 0


@pytest.mark.parametrize(
    ("choices", "captions"),
    [
        ({"language": "German"}, ["Zwei Hunde", "Ein Hund"]),
        ({"language": "German", "label": "Without it"}, ["Ein Hund"]),
        ({"label": "With the property", "variable0": "written"}, ["Zwei Hunde", "A dog 🐕 and two cats"]),
        ({"concept": "an animal", "language": "English"}, ["Two dogs run.", "A dog 🐕 and two cats"]),
        ({"property": "length", "language": "German"}, ["Zwei Hunde (10)", "Ein Hund (8)"]),
    ],
)
def test_filters_combine_and_outlast_a_reload(visit, explorer, choices, captions):
    page = visit(explorer)
    for name, label in choices.items():
        page.locator(f"[name={name}]").select_option(label=label)
    assert page.locator(".card li").all_text_contents() == captions
    page.reload()
    assert page.locator(".card li").all_text_contents() == captions


def test_search_finds_words_and_names_in_any_case(visit, explorer):
    page = visit(explorer)
    for text, found in (("TWO", ["a", "b"]), ("Z07", ["z07"]), (".*", [])):
        page.get_by_label("Search").fill(text)
        assert names(page) == found
    expect(page.locator("#save")).to_be_disabled()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#count")).to_have_text("53 pictures, 56 captions")


@pytest.mark.parametrize(
    ("choices", "first"),
    [
        ("sort=p-high", ["a", "b", MARKUP]),
        ("sort=p-low&language=de", ["b", "a"]),
        ("sort=predicted-high", [MARKUP, "a", "b", "z00"]),
        ("sort=predicted-low", ["b", "a", MARKUP, "z00"]),
        ("sort=error", ["b", MARKUP, "a", "z00"]),
        ("sort=concept&concept=an+animal", ["b", "a"]),
        ("sort=error&language=de&property=gone", ["a", "b"]),  # German has no classifier
    ],
)
def test_sorting(visit, explorer, choices, first):
    assert names(visit(explorer, choices=choices))[: len(first)] == first


def test_the_whole_selection_is_saved_in_its_order_and_without_formulas(visit, explorer):
    page = visit(explorer, choices="sort=error")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as CSV").click()
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbf")
    saved = pl.read_csv(download.value.path())
    assert len(saved) == 56
    assert saved.select("image_id", "caption", "num", "num_evidence", "length", "mode", "p", "score").rows()[:4] == [
        ("b", "A dog 🐕 and two cats", True, "two", 20, "written", 0.5, -0.9),
        ("b", "Ein Hund", False, None, 8, "'=cmd()", 0.5, -0.9),
        (MARKUP, MARKUP, False, None, len(MARKUP), MARKUP, 0, 0.7),
        (MARKUP, '\'=1+1, "quoted"\nand a second line', None, None, 32, "spoken", 0, 0.7),
    ]


@pytest.mark.parametrize("limit", ["max_pictures", "max_captions"])
def test_a_sample_is_stated_and_so_is_a_missing_folder(visit, tmp_path, limit):
    path = write_made_up_explorer(tmp_path, **{limit: 10})
    thumbnails = len(list((tmp_path / "explore_files").iterdir()))
    shutil.rmtree(tmp_path / "explore_files")
    page = visit(path)
    assert page.locator(".card" if limit == "max_pictures" else ".card li").count() == 10
    assert len(names(page)) == thumbnails
    expect(page.locator("#sample")).to_contain_text(f"random sample: {thumbnails} of the study's 53 pictures")
    expect(page.locator("#lost")).to_be_visible()
