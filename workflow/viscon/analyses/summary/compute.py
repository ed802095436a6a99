"""summary.md, and the same findings for the top of the page."""

import json
from collections.abc import Mapping
from pathlib import Path

from viscon.analyses.summary.answers import answer
from viscon.analyses.summary.cautions import cautions
from viscon.analyses.summary.evidence import Evidence, Setup
from viscon.io.outputs import About, source_line
from viscon.report.findings import Answer, Findings
from viscon.report.markup import escape_markdown
from viscon.report.names import encoder_name
from viscon.report.tables import read_table
from viscon.report.wording import listed


def write_summary(tables: Mapping[str, Path], setup: Setup, about: About, out: Path, findings: Path) -> None:
    found = summarised(Evidence({name: read_table(path) for name, path in tables.items()}, setup))
    findings.write_text(json.dumps(found), encoding="utf-8")
    out.write_text(markdown(found, about), encoding="utf-8")


def summarised(evidence: Evidence) -> Findings:
    answers = [answer(evidence, name) for name in evidence.names]
    method = ""
    if any(found["accuracy"] for found in answers):
        is_pooled = any(len(evidence.languages(name)) > 1 for name in evidence.names)
        method = (
            "For each property, the pictures are divided into high and low by how much their captions use it"
            f"{', all languages pooled' * is_pooled}. A classifier that sees only the picture (through the encoder "
            f"{encoder_name(evidence.setup['encoder'])}) then sorts pictures that are new to it. Chance is 50%. "
            "What it finds are associations, which need not be causes."
        )
    return Findings(overall=_overall(answers), method=method, answers=answers, warnings=cautions(evidence))


def _overall(answers: list[Answer]) -> str:
    def having(*verdicts: str) -> list[str]:
        return [found["name"] for found in answers if found["verdict"] in verdicts]

    shown, rest = having("yes"), having("in part", "undecided", "not shown")
    if not shown and not rest:
        return "This study cannot say: no property was tested against the pictures."
    if not shown:
        partly = f", apart from some tests of {listed(having('in part'))}" if having("in part") else ""
        return f"This study does not show that they do{partly}. Nor does it show that they do not."
    if len(shown) == len(answers) > 1:
        return f"The picture predicts all {len(shown)} properties of this study."
    others = listed(rest + having("not tested"))
    return f"The picture predicts {listed(shown)}." + (f" The question stays open for {others}." if others else "")


def markdown(findings: Findings, about: About) -> str:
    """The first list is also what a run ends with."""
    text = escape_markdown
    answers, warnings = findings["answers"], findings["warnings"]
    lines = [f"- **{text(found['name'])}: {found['verdict']}.** {text(found['headline'])}" for found in answers]
    if warnings:
        lines.append(f"- **Mind the warnings:** {'; '.join(dict.fromkeys(warning['topic'] for warning in warnings))}.")
    blocks = [
        "# Do pictures constrain the grammar of their descriptions?",
        text(source_line(about)),
        text(findings["overall"]),
        "\n".join(lines),
        text(findings["method"]),
        "## Warnings" * bool(warnings),
        "\n".join(f"- **{warning['topic']}.** {text(warning['text'])}" for warning in warnings),
    ]
    for found in answers:
        sentences = [found["headline"], *(detail["text"] for detail in found["details"])]
        blocks += [f"## {text(found['name'])}", text(" ".join(sentences))]
    return "\n\n".join(filter(None, blocks)) + "\n"
