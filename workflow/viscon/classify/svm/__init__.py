"""The SVM of scikit-learn's `SVC()` (RBF kernel, C = 1, gamma="scale"), with distances shared between fits."""

import importlib
from typing import TYPE_CHECKING, Any

from viscon.classify.svm._checks import SVMInputError
from viscon.classify.svm._fits import Fits
from viscon.classify.svm._limits import SVMStalled
from viscon.classify.svm._small import SmallSVM, is_small

if TYPE_CHECKING:
    from viscon.classify.svm._engine import DEFAULT_MEMORY_MB, ENGINES, SharedSVM, cross_val_decision

_WITH_TORCH = ["DEFAULT_MEMORY_MB", "ENGINES", "SharedSVM", "cross_val_decision"]
__all__ = [
    "DEFAULT_MEMORY_MB",
    "ENGINES",
    "Fits",
    "SVMInputError",
    "SVMStalled",
    "SharedSVM",
    "SmallSVM",
    "cross_val_decision",
    "is_small",
]


def __getattr__(name: str) -> Any:
    if name not in _WITH_TORCH:
        raise AttributeError(name)
    return getattr(importlib.import_module("viscon.classify.svm._engine"), name)
