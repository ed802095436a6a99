"""The steps that score the annotators against a gold file or a treebank."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from viscon.annotate.conllu import read_conllu
from viscon.annotate.interface import Caption, Token
from viscon.annotate.loading import load_annotator
from viscon.annotate.scales import Scale
from viscon.annotate.tokens import read_trees
from viscon.io.outputs import About, write_csv
from viscon.io.schemas import CAPTIONS
from viscon.io.store import Table
from viscon.runtime.errors import UserError
from viscon.validation.gold_files import read_cases
from viscon.validation.labelled_rows import LABEL_WORDS
from viscon.validation.metrics import score

COMPARISONS = Table(
    "comparisons",
    1,
    {
        **dict.fromkeys(["gold", "language", "property", "parser", "caption"], pl.String),
        "label": pl.Boolean,
        "predicted": pl.Boolean,
        "evidence": pl.String,
    },
)
_GROUP = ["gold", "language", "property", "parser"]


def gold_captions(source: Path, out: Path, format: str, language: str, own_languages: Mapping[str, str]) -> None:
    """The file's texts, for the parser. A text is its own id."""
    if format == "conllu":
        texts = [text for text, _ in _treebank(source)]
    else:
        texts = [case.caption for case in read_cases(source, format, language, own_languages)]
    rows = ({"caption_id": text, "language": language, "caption": text} for text in dict.fromkeys(texts))
    CAPTIONS.write(CAPTIONS.frame(rows), out)


def compare(
    source: Path,
    tokens: Sequence[Path],
    out: Path,
    name: str,
    format: str,
    language: str,
    parser: str,
    labellers: Mapping[str, Mapping[str, Any]],
    lexicons: Mapping[str, Mapping[str, str]],
    own_languages: Mapping[str, str] | None = None,
) -> None:
    """Set each gold label beside ours. A treebank's gold label is what the same rule makes of its tree."""
    parses = dict(read_trees(tokens))
    treebank = _treebank(source) if format == "conllu" else []
    cases = [] if format == "conllu" else read_cases(source, format, language, own_languages)
    rows = []
    for property, given in labellers.items():
        rule = given["literal"], given["options"], Scale(*given["scale"])
        annotate = load_annotator(given["module"], language, lexicons[property], *rule)
        gold = [(text, annotate(Caption(text, tree)).value) for text, tree in treebank]
        gold += [(case.caption, case.label) for case in cases if case.property == property]
        group = (name, language, property, parser if given["parse"] else "none")
        for text, label in gold:
            found = annotate(Caption(text, parses[text] if given["parse"] else ()))
            rows.append((*group, text, label, found.value, " | ".join(found.evidence)))
    COMPARISONS.write(COMPARISONS.frame(rows), out)


def write_scores(
    comparisons: Sequence[Path],
    scores: Path,
    errors: Path,
    unsupported: Sequence[Mapping[str, str]],
    seed: int,
    about: About,
) -> None:
    compared = COMPARISONS.read(comparisons)
    rows = [
        dict(zip(_GROUP, key, strict=True)) | score(group.select("label", "predicted").iter_rows(), seed)
        for key, group in compared.group_by(_GROUP, maintain_order=True)
    ]
    numbers = {name: pl.Int64 if name == "n" or name.startswith("n_") else pl.Float64 for name in score([])}
    schema = dict.fromkeys(_GROUP, pl.String) | numbers | {"note": pl.String}
    write_csv(pl.DataFrame([*rows, *unsupported], schema=schema), scores, about)
    wrong = compared.filter(pl.col("label").ne_missing(pl.col("predicted")))
    in_words = pl.col("label", "predicted").replace_strict(LABEL_WORDS, return_dtype=pl.String)
    write_csv(wrong.with_columns(in_words), errors, about, bom=True)


def _treebank(path: Path) -> list[tuple[str, list[Token]]]:
    sentences = list(read_conllu(path))
    if not sentences:
        raise UserError(f"{path} has no sentences. Give a CoNLL-U treebank.")
    return sentences
