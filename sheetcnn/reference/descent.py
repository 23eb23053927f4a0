"""Gradient descent with every step kept, as the lessons' sheets unroll it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference import layers
from sheetcnn.reference.backward import Gradients, backward_batch, descend
from sheetcnn.reference.forward import forward_batch
from sheetcnn.reference.losses import logits_index, loss_for

STOP_LOSS = 1_000_000  # past this the rate counts as 0, so that nothing can overflow


@dataclass(frozen=True, eq=False)
class Run:
    """Every array starts with an axis of steps, from step 0. Lists are ordered as `forward`'s."""

    losses: Array
    rates: Array
    values: list[Array]
    gradients: dict[int, Array]  # by place in `values`, from the first layer to the scores
    weights: dict[str, Weights]
    slopes: dict[str, Weights]
    networks: list[Network]


def _stacked(steps: Sequence[Weights]) -> Weights:
    biases = [step.bias for step in steps if step.bias is not None]
    return Weights(np.array([step.values for step in steps]), np.array(biases) if biases else None)


def run_descent(
    network: Network, inputs: Array, targets: Array, rate: float, steps: int, frozen: str = ""
) -> Run:
    """Each step learns from all the inputs at once. The layer named `frozen` keeps its weights."""
    first = network.layers[0].name
    networks, values, found, rates = [], [], [], []
    for _ in range(steps + 1):
        networks.append(network)
        values.append(forward_batch(network, inputs))
        found.append(gradients := backward_batch(network, values[-1], targets, stop_at=first))
        rates.append(0 if gradients.loss > STOP_LOSS else float(rate))
        moving = {name: slope for name, slope in gradients.weights.items() if name != frozen}
        network = descend(network, replace(gradients, weights=moving), rates[-1])
    at_values = zip(*(step.values for step in found), strict=True)
    return Run(
        np.array([step.loss for step in found]),
        np.array(rates),
        [np.array(each) for each in zip(*values, strict=True)],
        {at: np.array(each) for at, each in enumerate(at_values) if each[0] is not None},
        {name: _stacked([step.weights[name] for step in networks]) for name in network.weights},
        {name: _stacked([step.weights[name] for step in found]) for name in network.weights},
        networks,
    )


def steepness(found: Gradients) -> float:
    """The total of the weights' squared gradients. A small step lowers the loss by rate × this."""
    parts = (part for slope in found.weights.values() for part in (slope.values, slope.bias))
    return float(sum(np.square(part).sum() for part in parts if part is not None))


def gentle_rate(network: Network, inputs: Array, target: Array, found: Gradients) -> float:
    """The largest power of ten, up to 0.1, whose step lowers the loss without aiming below 0."""
    fall = steepness(found)
    for power in range(1, 25):
        rate = float(f"1e-{power}")
        if rate * fall <= found.loss:
            values = forward_batch(descend(network, found, rate), inputs[None])
            if loss_for(network)(values[logits_index(network)], target[None])[0] <= found.loss:
                break
    return rate


def chain(layer: Layer, start: float, weight: float, depth: int) -> tuple[Array, Array]:
    """One neuron to a layer: the input and each output, and the last one's gradient at each."""
    values, gradients = [np.array(start)], [np.array(1.0)]
    for _ in range(depth):
        values.append(layers.output(layer, weight * values[-1]))
    for at in reversed(range(depth)):
        (passed,) = layers.input_gradients(layer, weight * values[at], values[at + 1], gradients[0])
        gradients.insert(0, weight * passed)
    return np.array(values), np.array(gradients)
