"""Which folds choose phrases, and which judge them."""

from viscon.domain.folds import FOLDS

# Cross-validation cannot test a phrase: each of its folds helps to choose in the other four rounds. So the listed
# phrases come from one further split, whose tested folds have no part in any choice that they test.
CHOOSING, TESTED = (0, 1, 2), (3, 4)

# The folds on which phrases are chosen: one set for each round of the cross-validation, and then that split's.
SPLITS = [*(tuple(fold for fold in range(FOLDS) if fold != held_out) for held_out in range(FOLDS)), CHOOSING]
