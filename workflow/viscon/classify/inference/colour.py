"""Simple colour statistics of each picture, stored like an encoder's features."""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import polars as pl
from PIL import Image

from viscon.core.pictures import open_picture
from viscon.core.progress import Progress
from viscon.core.schemas import FEATURE_IDS, PICTURES

_SIDE = 64
_HUES = 8
DIMENSIONS = 10 + _HUES


def measure_shard(index_file: Path, features: Path, ids: Path) -> None:
    pictures = PICTURES.read(index_file).filter(pl.col("problem").is_null())
    vectors = np.empty((len(pictures), DIMENSIONS), dtype=np.float32)
    progress = Progress(len(pictures), "pictures")
    for row, path in enumerate(pictures["path"]):
        vectors[row] = colour_statistics(open_picture(path))
        progress.advance()
    np.save(features, vectors)
    FEATURE_IDS.write(pictures, ids)


def colour_statistics(picture: Image.Image) -> npt.NDArray[np.float64]:
    """The means and deviations of red, green, blue, saturation and brightness, and the saturation in each hue."""
    small = picture.resize((_SIDE, _SIDE), Image.Resampling.BOX)
    rgb, hsv = (np.asarray(small.convert(mode)).reshape(-1, 3) / 255 for mode in ("RGB", "HSV"))
    channels = np.hstack([rgb, hsv[:, 1:]])
    hues, _ = np.histogram(hsv[:, 0], _HUES, range=(0, 1), weights=hsv[:, 1] / len(hsv))
    return np.concatenate([channels.mean(axis=0), channels.std(axis=0), hues])
