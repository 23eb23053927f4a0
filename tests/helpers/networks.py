"""Seeded random networks, for comparing one implementation with another."""

import numpy as np

from sheetcnn.layers import kinds
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool
from sheetcnn.layers.scale import Scale
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.network.layer import Weighted
from sheetcnn.network.model import Network, Weights

# The kind and the settings of each activation. One more line brings a new one into every test.
# Give settings other than the defaults, in quarters, so that sums and ties stay exact.
ACTIVATIONS = [
    ("relu", {}),
    ("sigmoid", {}),
    ("tanh", {}),
    ("leaky_relu", {"slope": 0.25}),
]


def random_network(rng):
    """A small network and an input for it. A few dozen of them cover every kind of layer.

    Inputs are small whole numbers and early weights are quarters, so exact ties and zeros are
    common. Once values are rounded, nothing follows whose winner could hang on the last bit.
    """
    input_shape = (int(rng.integers(1, 4)), int(rng.integers(7, 12)), int(rng.integers(7, 12)))
    shape, layers, weights, exact = input_shape, [], {}, True

    def add(kind, *settings, **named):
        nonlocal shape, exact
        name = f"{kind.__name__}{len(layers) + 1}"
        if issubclass(kind, Weighted):
            layer = kind(name, f"Weights{len(layers) + 1}", *settings)
            size = layer.weights_shape(shape)
            values = rng.integers(-3, 4, size) / 4 if exact else rng.normal(0, 0.5, size).round(6)
            bias = rng.integers(-4, 5, size[0]) / 4 if rng.random() < 0.7 else None
            weights[name] = Weights(values, bias)
        else:
            layer = kind(name, *settings, **named)
        layers.append(layer)
        shape = layer.output_shape(shape)
        exact &= layer.proportional or bool(layer.scaling)
        exact &= getattr(layer, "mode", "max") == "max"

    def pair(largest):
        return tuple(int(rng.integers(1, min(largest, side) + 1)) for side in shape[1:])

    def pick(*options):
        return options[rng.integers(len(options))]

    def activate():
        first, *others = ACTIVATIONS
        word, settings = pick(first, first if exact else others[-1], *others)
        add(kinds()[word], **settings)

    if rng.random() < 0.5:
        divisor = pick(2, 4)
        by_channel = (0.25, -0.5, 1.0)[: shape[0]], (0.5, 2.0, 0.25)[: shape[0]]
        add(Scale, divisor, *(by_channel if shape[1] % 2 else ()))
    for _ in range(rng.integers(1, 3)):
        modes = ("max", "max", "average") if exact else ("average",)
        if rng.random() < 0.6:
            add(Pad, *map(int, rng.integers(0, 3, 4)))
        add(Convolution, int(rng.integers(1, 4)), pair(3), pair(2))
        activate()
        if rng.random() < 0.8:
            add(Pool, pick(*modes), pair(3), pair(2))
    ending = pick("maps", "softmax", "softmax", "softmax", "sigmoid", "plain")
    if ending != "maps":
        if rng.random() < 0.35:
            add(GlobalPool, pick("max", "average") if exact else "average")
        else:
            add(Flatten)
        if rng.random() < 0.5:
            add(Dense, int(rng.integers(2, 6)))
            add(Softmax) if rng.random() < 0.25 else activate()
        add(Dense, int(rng.integers(2 if ending == "softmax" else 1, 5)))
        if ending != "plain":
            add(Softmax if ending == "softmax" else Sigmoid)
    labels = tuple(f"class {n + 1}" for n in range(shape[0])) if ending == "softmax" else ()
    network = Network("random", input_shape, tuple(layers), weights, labels)
    return network, rng.integers(0, 4, input_shape).astype(np.float64)
