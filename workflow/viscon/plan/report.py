"""What report.html shows of a study."""

from typing import TYPE_CHECKING, Any

from viscon.plan.analyses import Analysis, Step
from viscon.plan.catalogue import catalogue
from viscon.runtime.locations import PACKAGE

if TYPE_CHECKING:
    from viscon.plan.plan import Plan


def report_step(plan: "Plan") -> Step:
    parts = [(analysis, part) for analysis in plan.analyses.values() if analysis.section for part in analysis.parts()]
    shown = [part for analysis, part in parts if analysis in plan.reported]

    def settings(wildcards: Any) -> dict[str, Any]:
        described = [
            {"name": part.name, "title": part.title, "layout": part.layout, **_described(analysis)}
            for analysis, part in parts
        ]
        return {"parts": described, "facts": _facts(plan), "about": plan.about}

    return Step(
        "viscon.report.page:write_report",
        {"sources": {part.name: part.sources for part in shown}, "indexes": plan.vision.indexes},
        settings,
        {"out": plan.paths.result("report.html")},
        env="analysis",
        depends=[PACKAGE / "report/page.html.j2", *(part.layout.partition(":")[0] for part in shown if part.layout)],
    )


def _described(analysis: Analysis) -> dict[str, Any]:
    assert analysis.section is not None
    return {
        "section": analysis.section.title,
        "guide": " ".join((analysis.folder() / analysis.guide).read_text(encoding="utf-8").split()),
        "files": [analysis.paths.result_name(file) for file in analysis.files()],
        "left_out": analysis.left_out(),
    }


def _facts(plan: "Plan") -> dict[str, Any]:
    config, annotation = plan.config, plan.annotation
    settings = {"Seed": str(config.seed)}
    if any(
        annotation.labeller(name, language).method.parse
        for name in annotation.properties
        for language in annotation.languages(name)
    ):
        settings["Parser"] = config.parser
    if plan.corpora.pictures:
        names = ("none (random weights, as a control)" if name == "none" else name for name in plan.vision.encoders)
        settings["Picture encoders"] = f"{', '.join(names)}; the examples are chosen by {plan.cells.leading_encoder}"
    sources = {
        **{entry.name: _credit(catalogue("objects").get(entry.name)) for entry in config.objects},
        **{entry.name: f"Boxes found by the detector {entry.detector}." for entry in config.objects if entry.detector},
        **{entry.name: _credit(catalogue("corpora").get(entry.name)) for entry in config.corpora},
    }
    properties = [
        {"name": name, "description": annotation.describe(name), "languages": annotation.languages(name)}
        for name in annotation.properties
    ]
    return {"settings": settings, "properties": properties, "sources": dict(sorted(sources.items()))}


def _credit(entry: dict[str, str] | None) -> str:
    return f"{entry['citation']}. Licence: {entry['licence']}." if entry else "The study's own."
