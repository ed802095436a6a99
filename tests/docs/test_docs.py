import os
import re

import pytest
import yaml

from viscon.plan.config import schema, validated
from workflows import ROOT

REFERENCE_HEADING = "## Keys\n"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"]
SOURCE_FOLDERS = ["benchmarks", "config", "envs", "profiles", "resources", "tests", "workflow"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def reference_rows(rules, prefix=""):
    for key, rule in rules.get("properties", {}).items():
        default = rule.get("default", {})
        shown = "" if default == {} else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        kinds = rule.get("type", [])
        values = [f"`{value}`" for value in rule.get("enum", [])] or ([kinds] if isinstance(kinds, str) else kinds)
        meaning = " ".join(rule["description"].split()).replace("|", r"\|")
        yield f"| `{prefix}{key}` | {', '.join(values)} | {shown.replace(chr(39), '')} | {meaning} |"
        yield from reference_rows(rule, f"{prefix}{key}.")
        for inner, mark in [("items", "[]."), ("additionalProperties", ".NAME.")]:
            if isinstance(rule.get(inner), dict):
                yield from reference_rows(rule[inner], f"{prefix}{key}{mark}")


def test_the_config_reference_is_in_step_with_the_schema():
    page = ROOT / "config/README.md"
    rows = ["| Key | Values | Default | Meaning |", "|---|---|---|---|", *reference_rows(schema())]
    expected = page.read_text().partition(REFERENCE_HEADING)[0] + REFERENCE_HEADING + "\n" + "\n".join(rows) + "\n"
    if os.environ.get("VISCON_UPDATE_DOCS"):
        page.write_text(expected)
    assert page.read_text() == expected, "Run: VISCON_UPDATE_DOCS=1 tests/run tests/docs"


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@each_page
def test_files_that_a_page_names_exist(page):
    named = re.findall(rf"[` ]((?:{'|'.join(SOURCE_FOLDERS)})/[a-z0-9_./-]*)[` \n]", page.read_text())
    assert [name for name in named if not (ROOT / name.rstrip(".")).exists()] == []


def test_config_examples_are_valid():
    examples = [text for page in PAGES for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)]
    assert examples
    for example in examples:
        validated({"corpora": [{"name": "demo"}]} | yaml.safe_load(example))


def test_pages_that_messages_and_comments_name_exist():
    sources = [
        file
        for folder in SOURCE_FOLDERS
        for file in (ROOT / folder).rglob("*")
        if file.suffix in {".py", ".smk", ".yaml", ".rst", ".html", ".sh"}
    ]
    named = {(file, name) for file in sources for name in re.findall(rb"\bdocs/[\w-]+\.md", file.read_bytes())}
    assert named
    assert [(file, name) for file, name in named if not (ROOT / name.decode()).exists()] == []
