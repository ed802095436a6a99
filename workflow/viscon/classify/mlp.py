"""The paper's neural classifiers: one or two hidden layers on frozen features."""

import copy
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import torch
from torch import nn

ACTIVATIONS = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}
WIDTH = 64
BATCH = 50
HELD_OUT = 0.1  # of each class of the training folds, to decide when to stop
PATIENCE = 4  # the paper's code stops when the best of the last five epochs is the oldest
MIN_GAIN = 0.005  # of the held-out loss; on separable data it would fall forever
MAX_EPOCHS = 100


class Architecture(NamedTuple):
    hidden_layers: int
    activation: str


ARCHITECTURES = [Architecture(layers, activation) for layers in (1, 2) for activation in ACTIVATIONS]


def cross_val_decision(
    X: npt.NDArray[np.float32], y: npt.NDArray[np.int8], folds: npt.NDArray[np.int8], shape: Architecture, seed: int
) -> tuple[npt.NDArray[np.float64], list[int]]:
    """Each row's logit from the network trained on the other folds, and the epoch at which each network was best."""
    decisions, epochs = np.empty(len(y)), []
    for fold in np.unique(folds):
        random = np.random.default_rng([seed, int(fold)])
        train, held_out = _split(np.flatnonzero(folds != fold), y, random)
        rows = _standardised(X, train)
        network = _network(X.shape[1], shape, random)
        epochs.append(_train(network, rows, torch.from_numpy(y > 0).float(), train, held_out, random))
        with torch.no_grad():
            decisions[folds == fold] = network(rows[folds == fold]).numpy()
    return decisions, epochs


def learning_rate(rows: int) -> float:
    """The paper's 1e-4 from 5,000 training rows. Fewer rows make fewer steps an epoch, so they take longer ones."""
    return min(max(0.5 / rows, 1e-4), 1e-3)


def _split(rows: np.ndarray, y: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    classes = (rows[y[rows] == label] for label in (-1, 1))
    held_out = np.concatenate([random.permutation(own)[: math.ceil(HELD_OUT * len(own))] for own in classes])
    return np.setdiff1d(rows, held_out), held_out


def _standardised(X: np.ndarray, train: np.ndarray) -> torch.Tensor:
    """Centred, with one scale for all columns, so that the network sees the geometry that the SVM sees."""
    centred = torch.tensor(X)
    centred -= centred[train].mean(dim=0)
    return centred.div_(float(centred[train].std()) or 1)


def _network(inputs: int, shape: Architecture, random: np.random.Generator) -> nn.Module:
    layers: list[nn.Module] = []
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(random.integers(2**63)))
        for before, after in pairwise([inputs] + [WIDTH] * shape.hidden_layers):
            layers += [nn.Linear(before, after), ACTIVATIONS[shape.activation]()]
        return nn.Sequential(*layers, nn.Linear(WIDTH, 1), nn.Flatten(0))


def _train(
    network: nn.Module,
    rows: torch.Tensor,
    targets: torch.Tensor,
    train: np.ndarray,
    held_out: np.ndarray,
    random: np.random.Generator,
) -> int:
    """Leave the network as it was after the last epoch that lowered the held-out loss, and return that epoch."""
    optimiser = torch.optim.Adam(network.parameters(), lr=learning_rate(len(train)), fused=True)

    def loss(chosen: torch.Tensor) -> torch.Tensor:
        return nn.functional.binary_cross_entropy_with_logits(network(rows.index_select(0, chosen)), targets[chosen])

    best_loss, best_epoch, best_weights = math.inf, 0, network.state_dict()
    for epoch in range(1, MAX_EPOCHS + 1):
        for batch in torch.from_numpy(random.permutation(train)).split(BATCH):
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()
        with torch.no_grad():
            current = float(loss(torch.from_numpy(held_out)))
        if current < best_loss - MIN_GAIN:
            best_loss, best_epoch, best_weights = current, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= PATIENCE:
            break
    network.load_state_dict(best_weights)
    return best_epoch
