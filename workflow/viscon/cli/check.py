"""Reads a study's inputs with the workflow's own readers, and reports what a run would find. It writes no result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from viscon.annotate.interface import Caption, Context
from viscon.annotate.properties import regular_expression
from viscon.core.errors import UserError
from viscon.core.locations import ROOT
from viscon.core.schemas import CAPTIONS
from viscon.corpora.read import read_captions
from viscon.corpora.records import ORIGINAL, Options
from viscon.plan.annotation import AnnotationPlan
from viscon.plan.cells import CellsPlan
from viscon.plan.corpora import CorporaPlan, Corpus
from viscon.plan.inference import floor_warning
from viscon.plan.models import pending_models
from viscon.plan.parsing import ParsingPlan
from viscon.plan.pictures import PictureSource
from viscon.plan.preflight import pending_downloads
from viscon.plan.study import Study
from viscon.plan.vision import VisionPlan
from viscon.vision.index import list_files


def read_config(files: Sequence[Path], overrides: Sequence[str]) -> dict[str, Any]:
    """The config as Snakemake would merge it."""
    config: dict[str, Any] = {}
    for file in files:
        config = _merged(config, _read_yaml(file))
    for override in overrides:
        key, _, value = override.partition("=")
        try:
            config = _merged(config, {key: yaml.safe_load(value)})
        except yaml.YAMLError as error:
            raise UserError(f"--config {override}: the value is not YAML. Check its quotes and brackets.") from error
    return config if "corpora" in config else _merged(_read_yaml(ROOT / "config/config.yaml"), config)


def check(config: dict[str, Any]) -> None:
    """Print the report. Everything that would stop a run is raised at its end, as one error."""
    study = Study(config)
    corpora = CorporaPlan(study)
    parsing = ParsingPlan(study, corpora)
    annotation = AnnotationPlan(study, corpora, parsing)
    vision = VisionPlan(study, corpora)
    cells = CellsPlan(study, corpora, annotation, vision)
    models = [*vision.fetched, *parsing.fetched]
    problems = list(corpora.sources.absent.values())

    files = {source.collection: _picture_files(source, problems) for source in corpora.pictures}
    synthetic = " (synthetic)" if any(corpus.synthetic for corpus in corpora.corpora) else ""
    print(f"Study '{study.name}'{synthetic}\n\nCaptions")
    captions = pl.concat([_captions(corpus, files.get(corpus.collection), problems) for corpus in corpora.corpora])

    print("\nPictures" + ("" if corpora.pictures else "\n  none configured: only the caption analyses will run"))
    for source in corpora.pictures:
        _report_pictures(source, files[source.collection], captions, problems)

    print("\nProperties")
    unread = [corpus for corpus in corpora.corpora if corpus.name not in captions["corpus"]]
    languages = sorted({*captions["language"].unique(), *(code for c in unread for code in c.languages())})
    for language in languages:
        _report_properties(language, captions.filter(language=language), corpora, annotation, problems)

    if corpora.pictures and (warning := floor_warning(study, cells, languages)):
        print(f"\nTests against chance\n  {warning}")

    print("\nTo download, besides the conda envs of a first run")
    pending = pending_downloads(corpora)
    problems += [f"{download.name} is not open. {download.remedy}" for download in pending if download.url is None]
    lines = [f"{d.name}{f' ({d.bytes / 1e6:,.0f} MB)' if d.bytes else ''} from {d.url}" for d in pending if d.url]
    lines += [f"the model {path}" for path in pending_models(models)]
    print("\n".join(f"  {line}" for line in lines or ["nothing"]), flush=True)
    if problems:
        raise UserError("A run would stop:\n" + "\n".join(f"- {problem}" for problem in problems))


def _report_properties(
    language: str, captions: pl.DataFrame, corpora: CorporaPlan, annotation: AnnotationPlan, problems: list[str]
) -> None:
    for corpus in corpora.corpora:
        if language not in corpus.languages() and corpus.name in captions["corpus"]:
            print(f"  {language}: not listed in the `languages` of the corpus {corpus.name}, so not labelled there")
    if language not in corpora.languages:
        return
    supported = [name for name in annotation.properties if annotation.supports(name, language)]
    others = [name for name in annotation.properties if name not in supported]
    print(f"  {language}: {', '.join(supported) or 'none'}" + (f"; unsupported: {', '.join(others)}" if others else ""))
    for name in supported:
        method = annotation.labeller(name, language).method
        if method.module == regular_expression.__name__:
            annotate = regular_expression.annotator(Context(language, options=method.options))
            try:
                for text in captions["caption"].unique(maintain_order=True):
                    annotate(Caption(text))
            except UserError as error:
                problems.append(f"The property '{name}': {error}")


def _picture_files(source: PictureSource, problems: list[str]) -> pl.DataFrame | None:
    if not all(Path(folder).is_dir() for folder in source.folders):
        return None
    try:
        files = list_files(source.collection, source.folders, 1)
    except UserError as error:
        problems.append(str(error))
        return None
    for paths in files.group_by("image_id").agg("path").filter(pl.col("path").list.len() > 1)["path"].head(3):
        problems.append(f"{' and '.join(sorted(paths))} have the same id. Rename or remove all but one.")
    return files


def _captions(corpus: Corpus, files: pl.DataFrame | None, problems: list[str]) -> pl.DataFrame:
    sources = [Path(source) for source in corpus.sources]
    if not all(source.exists() for source in sources):
        print(f"  {corpus.name}: not on this machine yet")
        return CAPTIONS.frame()
    settings = corpus.settings()
    names = [Path(path).name for path in files["path"]] if files is not None and corpus.picture_names else []
    options = Options(corpus.collection, picture_names=names, **settings["options"])
    try:
        kept, dropped = read_captions(corpus.name, corpus.format, sources, options, settings.get("folders", ()))
    except UserError as error:
        print(f"  {corpus.name}: cannot be read")
        problems.append(str(error))
        return CAPTIONS.frame()
    originals = kept.filter(origin=ORIGINAL)
    counts = originals.group_by("language").agg(pl.len(), pl.col("image_id").n_unique()).sort("language")
    for language, count, pictures in counts.rows():
        print(f"  {corpus.name}, {language}: {count:,} captions of {pictures:,} pictures")
    for reason, count in dropped["reason"].value_counts().sort("reason").rows():
        print(f"  {corpus.name}: {count:,} dropped ({reason})")
    return originals


def _report_pictures(
    source: PictureSource, files: pl.DataFrame | None, captions: pl.DataFrame, problems: list[str]
) -> None:
    if files is None:
        print(f"  {source.collection}: none to look at yet")
        return
    wanted = set(captions.filter(collection=source.collection)["image_id"].unique())
    present = set(files["image_id"])
    missing = sorted(wanted - present)
    examples = f" (such as {', '.join(missing[:3])})" if missing else ""
    print(
        f"  {source.collection}: {len(wanted & present):,} found, {len(missing):,} missing{examples}, "
        f"{len(present - wanted):,} without a caption"
    )
    if not source.allow_missing and len(missing) > source.max_missing * len(wanted):
        problems.append(
            f"{len(missing):,} of the {len(wanted):,} captioned pictures are not in {', '.join(source.folders)}. "
            "Put them there, or set `allow_missing: true` for the collection."
        )


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(file.read_text(encoding="utf-8"))  # as Snakemake reads it
    except UnicodeDecodeError as error:
        raise UserError(f"The config {file} is not UTF-8. Save it in that encoding.") from error
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"The config {file} cannot be read: {error}") from error
    if not isinstance(config, dict):
        raise UserError(f"The config {file} has no `key: value` lines. `viscon init` writes one to start from.")
    return config


def _merged(base: dict[str, Any], update: dict[str, Any]) -> dict[str, Any]:
    nested = (key for key, value in update.items() if isinstance(value, dict) and isinstance(base.get(key), dict))
    return base | update | {key: _merged(base[key], update[key]) for key in nested}
