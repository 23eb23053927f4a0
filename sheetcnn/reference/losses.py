"""How wrong a batch is. A loss gives its total and its gradient at the logits.

The logits are what enters a final softmax or sigmoid, or else the network's own output.
"""

from collections.abc import Callable

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.network.layer import LossName
from sheetcnn.network.model import Network
from sheetcnn.reference.layers import sigmoid, softmax

Loss = Callable[[Array, Array], tuple[float, Array]]  # logits, targets → total, gradient


def cross_entropy(logits: Array, targets: Array) -> tuple[float, Array]:
    """−Σ target × ln(softmax), for targets that add up to 1."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    surprise = np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted
    return float((targets * surprise).sum()), softmax(Softmax(""), logits) - targets


def log_loss(logits: Array, targets: Array) -> tuple[float, Array]:
    """−Σ target × ln(σ) + (1 − target) × ln(1 − σ)."""
    each = targets * np.logaddexp(0, -logits) + (1 - targets) * np.logaddexp(0, logits)
    return float(each.sum()), sigmoid(Sigmoid(""), logits) - targets


def squared_error(outputs: Array, targets: Array) -> tuple[float, Array]:
    """½ Σ (output − target)²."""
    errors = outputs - targets
    return float((errors * errors).sum() / 2), errors


LOSSES: dict[LossName, Loss] = {
    "squared_error": squared_error,
    "cross_entropy": cross_entropy,
    "log_loss": log_loss,
}


def loss_for(network: Network) -> Loss:
    return LOSSES[network.layers[-1].loss] if network.layers else squared_error


def logits_index(network: Network) -> int:
    """Where the logits are in the list that `forward` returns."""
    return network.sources[-1][0] if network.gives_probabilities else len(network.layers)
