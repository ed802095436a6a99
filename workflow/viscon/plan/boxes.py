"""The boxes of a study: those in its config, and those that come with a corpus."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from viscon.core.errors import UserError, unknown_name
from viscon.core.files import value_digest
from viscon.corpora.formats import OBJECT_FORMATS, is_archive
from viscon.plan.catalogue import catalogue
from viscon.plan.locate import Located, listed_names
from viscon.plan.sources import Reading, Sources


def configured_boxes(spec: Mapping[str, Any], sources: Sources) -> Reading:
    name, entry = spec["name"], catalogue("objects").get(spec["name"], {})
    if not entry and not {"path", "collection"} <= spec.keys():
        refusal = unknown_name("name", name, catalogue("objects"))
        raise UserError(f"objects: {refusal} Boxes of your own need `path` and `collection`.")
    format_name = spec.get("format") or entry.get("format", name if entry else "coco")
    if format_name not in OBJECT_FORMATS:
        raise UserError(f"The boxes '{name}': {unknown_name('format', format_name, OBJECT_FORMATS)}")
    located = sources.files(f"The boxes '{name}'", spec, entry, OBJECT_FORMATS[format_name])
    return _box_reading(name, spec.get("collection") or entry["collection"], format_name, located)


def published_boxes(name: str, corpus: Reading, is_local: bool, sources: Sources) -> Reading | None:
    """The boxes that are published with a corpus, if its copy has them."""
    if not is_local:
        return configured_boxes({"name": name, "collection": corpus.collection}, sources)
    files = []
    for source in map(Path, corpus.sources):
        beside = source.with_name(source.name.replace("captions_", "instances_"))
        if str(source) in sources.absent:
            files.append(str(source))
        elif is_archive(source.name):
            if any(OBJECT_FORMATS["coco"].select(listed_names(str(source)) or []).values()):
                files.append(str(source))
        elif beside != source and beside.is_file():
            files.append(str(beside))
    return _box_reading(name, corpus.collection, "coco", Located(files)) if files else None


def _box_reading(name: str, collection: str, format_name: str, located: Located) -> Reading:
    key = f"{name}-{value_digest([collection, format_name, located.files, located.folders])}"
    module = OBJECT_FORMATS[format_name].reader.partition(":")[0]
    return Reading(name, key, collection, located, {"format": format_name}, [module])
