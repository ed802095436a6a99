"""The SVM of scikit-learn's `SVC()` (RBF kernel, C = 1, gamma="scale"), with distances shared between fits."""

from viscon.classify.svm._checks import SVMInputError
from viscon.classify.svm._engine import DEFAULT_MEMORY_MB, ENGINES, SharedSVM, cross_val_decision
from viscon.classify.svm._limits import SVMStalled

__all__ = ["DEFAULT_MEMORY_MB", "ENGINES", "SVMInputError", "SVMStalled", "SharedSVM", "cross_val_decision"]
