"""Synthetic features and phrase vectors, in which the phrase "cause N" sees the Nth hidden trait of a picture."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from viscon.classify.sampling import draw_sample
from viscon.io.schemas import FEATURE_IDS, GROUPS, PICTURES, SHARES
from viscon.vision.phrases import PHRASE_VECTORS, unit

TRAITS, WIDTH = 40, 64


@dataclass
class World:
    pictures: pl.DataFrame  # collection, image_id and group
    traits: np.ndarray
    features: np.ndarray
    phrases: list[str]
    vectors: np.ndarray

    @property
    def groups(self):
        grouped = self.pictures.drop_nulls("group").with_columns(fold=pl.col("group").rank("dense") % 5)
        return (
            grouped.with_columns(scene="group", has_near_copy=False).select(list(GROUPS.columns)).cast(GROUPS.columns)
        )

    def shares(self, chances, rng):
        """`chances` has for each language each picture's chance of a yes in each of three captions."""
        yes = {language: rng.binomial(3, chance, len(self.pictures)) for language, chance in chances.items()}
        counts = {"mul": (sum(yes.values()), 3 * len(yes))} | {language: (n, 3) for language, n in yes.items()}
        parts = [
            self.pictures.with_columns(language=pl.lit(language), n_eligible=eligible, n_yes=n, p=n / eligible)
            for language, (n, eligible) in counts.items()
        ]
        return pl.concat(parts).select(list(SHARES.columns)).cast(SHARES.columns)

    def sample(self, shares, language):
        return draw_sample(shares.filter(language=language), 0, groups=self.groups)

    def write(self, folder):
        """The inputs that the steps share."""
        padding = ((0, 0), (0, 1024 - WIDTH))
        np.save(folder / "0.npy", np.pad(self.features, padding))
        FEATURE_IDS.write(self.pictures, folder / "0.parquet")
        PICTURES.write(self.pictures.with_columns(path=None, digest=None, problem=None), folder / "index.parquet")
        GROUPS.write(self.groups, folder / "groups.parquet")
        vectors = pl.DataFrame({"phrase": self.phrases, "vector": np.pad(self.vectors, padding)})
        PHRASE_VECTORS.write(vectors, folder / "vectors.parquet")
        files = {"features": [folder / "0.npy"], "indexes": [folder / "index.parquet"], "dropped": []}
        return files | {name: folder / f"{name}.parquet" for name in ("groups", "vectors")}


def world(rng, scenes=400, copies=1, idle_phrases=300):
    traits = np.repeat(rng.normal(size=(scenes, TRAITS)), copies, axis=0)
    features = np.pad(traits, ((0, 0), (0, WIDTH - TRAITS))) + 0.1 * rng.normal(size=(len(traits), WIDTH))
    own = np.eye(WIDTH)[:TRAITS]
    vectors = np.vstack(
        [own, 1.5 * own[:1] + 0.02 * rng.normal(size=WIDTH), rng.normal(size=(idle_phrases, WIDTH)) / 8]
    )
    phrases = [*(f"cause {n}" for n in range(TRAITS)), "cause 0 reworded", *(f"idle {n}" for n in range(idle_phrases))]
    ids = range(len(traits))
    columns = {"image_id": [f"{n:05}" for n in ids], "group": [f"g{n // copies}" if copies > 1 else None for n in ids]}
    pictures = pl.DataFrame({"collection": "c", **columns}, schema_overrides={"group": pl.String})
    return World(pictures, traits, unit(features.astype(np.float32)), phrases, vectors.astype(np.float32))


def logistic(values):
    return 1 / (1 + np.exp(-values))
