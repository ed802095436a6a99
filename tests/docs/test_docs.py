import os
import re

import pytest

from viscon.plan.config import schema
from workflows import ROOT

REFERENCE_HEADING = "## Keys\n"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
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
