"""The phrases that may be chosen: those that ship, the user's, and frequent ones of the English captions."""

from pathlib import Path

import polars as pl

from viscon.analyses.concepts.splits import SPLITS
from viscon.analyses.concepts.tables import CANDIDATES
from viscon.classify.sampling import fold_of
from viscon.io.schemas import CAPTIONS, GROUPS, PICTURE
from viscon.vision.vocabulary import vocabulary

_MIN_PICTURES = 5
_MOST = 700

_OPENERS = "a|an|one|two|three|four|five|six|several|many|some"
# A phrase is cut at these words. "Of" is not among them, or "the side of a road" would leave "the side".
_BREAKS = """
about above across after against along alongside among are around as at atop be been before behind being below beneath
beside between but by down during for from has have having he her hers him his in inside into is it its near next off on
onto out outside over past she that their them there these they this those through to together toward towards under
underneath up upon was were what when where which while who whose with within without
"""


def caption_phrases(captions: pl.LazyFrame) -> pl.DataFrame:
    """The noun phrases and actions of each picture's captions, such as "a red ball" and "riding a bike"."""
    text = pl.col("caption").str.to_lowercase().str.replace_all(r"\s+", " ")
    # What stands before these may be unfinished ("a black and white dog", "a dog trying to"), and must fit no form.
    text = text.str.replace_all(r" ?, ?| (and|or|&|to|up|down|out|off|onto) ", " … | ")
    breaks = "|".join(_BREAKS.split())
    stretches = text.str.replace_all(rf'[.!?;:()"]|(^| )(({breaks})(?: |[.!?]|$))+', "|").str.split("|")
    word, stretch = r"[a-z]+(?:-[a-z]+)?", pl.col("stretch").str.strip_chars()
    forms = [
        rf"^((?:{_OPENERS})(?: {word}){{1,4}})$",
        rf"(?:^| )([a-z]{{3,}}ing (?:{_OPENERS})(?: {word}){{1,2}})$",
        rf" (an?(?: {word}){{1,2}})$",
    ]
    return (
        captions.select(*PICTURE, stretch=stretches)
        .explode("stretch", empty_as_null=True)
        .select(*PICTURE, phrase=pl.concat_list(stretch.str.extract(form) for form in forms))
        .explode("phrase", empty_as_null=True)
        .filter(~pl.col("phrase").str.contains(rf" (of|the|{_OPENERS})$"))
        .unique()
        .collect(engine="streaming")
    )


def frequent(found: pl.DataFrame, folds: tuple[int, ...]) -> list[str]:
    counts = found.filter(pl.col("fold").is_in(folds)).group_by("phrase").len().filter(pl.col("len") >= _MIN_PICTURES)
    return counts.sort("len", "phrase", descending=[True, False])["phrase"].head(_MOST).to_list()


def write_candidates(captions: Path, groups: Path, own: list[str], seed: int, out: Path) -> None:
    found = caption_phrases(CAPTIONS.scan(captions).filter(language="en"))
    pictures = found.select(PICTURE).unique()
    found = found.join(pictures.with_columns(fold_of(pictures, seed, GROUPS.read(groups))), on=PICTURE)
    written = [*vocabulary(), *own]
    splits: dict[str, list[int]] = {}
    for number, folds in enumerate(SPLITS):
        for phrase in dict.fromkeys([*written, *frequent(found, folds)]):
            splits.setdefault(phrase, []).append(number)
    table = pl.DataFrame({"phrase": list(splits), "splits": list(splits.values())})
    CANDIDATES.write(table.with_columns(is_written=pl.col("phrase").is_in(written)), out)
