"""The formats of captions and boxes: each one's reader, and the names of its files. Standard library only."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
SEARCH_DEPTH = 4  # folders below a corpus's path
MAIN = "main"
TRANSLATED = "translated"


@dataclass(frozen=True)
class Format:
    """`files` gives each role's alternatives, best first. One is a set of patterns for the ends of paths."""

    reader: str
    files: Mapping[str, list[str]] = field(default_factory=dict)
    file_per_picture: bool = False
    as_is: bool = False  # its reader gets an archive unopened
    root_level: int = 0  # where one file is of no use alone: how far above it the corpus's folder is

    def patterns(self) -> list[str]:
        return [pattern for choices in self.files.values() for choice in choices for pattern in choice.split()]

    def names(self) -> list[str]:
        """How its main files are called."""
        return " ".join(self.files.get(MAIN, [])).split()

    def select(self, paths: Iterable[str]) -> dict[str, list[str]]:
        """The paths of each role: those of its first alternative that has any, in the given order."""
        visible = [path for path in paths if not is_clutter(path)]
        chosen = {}
        for role, choices in self.files.items():
            found = ([path for path in visible if matches(path, choice)] for choice in choices)
            chosen[role] = next(filter(None, found), [])
        return chosen


def matches(path: str, patterns: str) -> bool:
    """Whether a path, less any .gz, ends as one of the space-separated patterns does."""
    return _expression(patterns).match(f"/{path}".removesuffix(".gz")) is not None


@cache
def _expression(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(f"*/{pattern}") for pattern in patterns.split()), re.IGNORECASE)


def is_clutter(path: str) -> bool:
    return "__MACOSX/" in path or path.rpartition("/")[2].startswith("._")


def is_archive(path: str) -> bool:
    return path.lower().endswith(ARCHIVE_SUFFIXES)


def _each(template: str, *values: object) -> str:
    return " ".join(template.format(value) for value in values)


def _coco_files(kind: str) -> list[str]:
    return [_each(f"{kind}_{{}}{year}.json", "train", "val") for year in (2014, 2017)]


_TASK1 = ("train", "val", "test_2016_flickr")
_TASK2 = ("train", "val", "test_2016")

CAPTION_FORMATS = {
    "table": Format("viscon.corpora.table:read_table"),
    "flickr8k": Format(
        "viscon.corpora.flickr:read_flickr",
        {MAIN: ["Flickr8k.token.txt", "captions.txt", "flickr8kenc.caption.txt", "dataset_flickr8k.json"]},
    ),
    "flickr30k": Format(
        "viscon.corpora.flickr:read_flickr",
        {MAIN: ["results_20130124.token", "results.csv", "captions.txt", "dataset_flickr30k.json"]},
    ),
    "multi30k": Format(
        "viscon.corpora.multi30k:read_multi30k",
        {
            MAIN: [_each("raw/{}.[1-5].de", *_TASK2)],
            "pictures": [_each("image_splits/{}_images.txt", *_TASK2)],
            TRANSLATED: [_each("task1/raw/{}.de", *_TASK1)],
            "translated_sources": [_each("task1/raw/{}.en", *_TASK1)],
            "translated_pictures": [_each("task1/image_splits/{}.txt", *_TASK1)],
        },
        root_level=3,
    ),
    "flickr8kcn": Format(
        "viscon.corpora.keyed:read_flickr8kcn",
        {
            MAIN: ["flickr8kzhc.caption.txt"],
            TRANSLATED: ["flickr8kzhmtest.captions.txt"],
            "translated_sources": ["flickr8kenc.caption.txt"],
        },
    ),
    "cococn": Format(
        "viscon.corpora.keyed:read_cococn",
        {MAIN: ["imageid.human-written-caption.txt"], TRANSLATED: ["imageid.manually-translated-caption.txt"]},
    ),
    "coco": Format("viscon.corpora.coco:read_coco", {MAIN: [*_coco_files("captions"), "dataset_coco.json"]}),
    "yjcaptions": Format("viscon.corpora.coco:read_coco", {MAIN: ["yjcaptions26k_clean.json"]}),
    "stair": Format(
        "viscon.corpora.coco:read_coco",
        {MAIN: [_each(f"stair_captions_v1.2_{{}}{end}.json", "train", "val") for end in ("", "_tokenized")]},
    ),
    "aic": Format(
        "viscon.corpora.aic:read_aic",
        {MAIN: ["caption_train_annotations_20170902.json caption_validation_annotations_20170910.json"]},
    ),
    "pascal": Format(
        "viscon.corpora.pascal:read_pascal",
        {
            MAIN: [
                "2008_[0-9][0-9][0-9][0-9][0-9][0-9]*txt",
                "pascal-sentences.html",
                "index.html",
                "pascal_sentences.json",
            ]
        },
        file_per_picture=True,
    ),
    "xm3600": Format("viscon.corpora.xm3600:read_xm3600", {MAIN: ["captions.jsonl"]}),
}

_OWN_READER = Format("viscon.corpora.own_reader:read_with_own_reader", as_is=True)


def caption_format(name: str) -> Format:
    """A registered format, or that of the user's own Python file."""
    return _OWN_READER if name.endswith(".py") else CAPTION_FORMATS[name]


OBJECT_FORMATS = {
    "coco": Format("viscon.corpora.boxes:read_coco_boxes", {MAIN: _coco_files("instances")}),
    "flickr30k_entities": Format(
        "viscon.corpora.boxes:read_entities",
        {MAIN: ["Annotations/*.xml"], "sentences": ["Sentences/*.txt"]},
        file_per_picture=True,
    ),
}
