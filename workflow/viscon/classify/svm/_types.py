"""The arrays that the SVM's modules pass to each other."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float32]
Doubles = npt.NDArray[np.float64]
Labels = npt.NDArray[np.int8]
Rows = npt.NDArray[np.int64]


class Split(NamedTuple):
    train: Rows
    labels: Labels  # of the training rows; a row for each labelling
    test: Rows

    def labels_among(self, rows: int, labelling: int) -> Labels:
        """One labelling of all rows, with 0 for those not trained on."""
        labels = np.zeros(rows, np.int8)
        labels[self.train] = self.labels[labelling]
        return labels
