"""The layers of a model as it is being imported, and where its numbers lie among ours."""

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.layers import scaling_layer
from sheetcnn.network.checks import check_cells
from sheetcnn.network.layer import Activation, Layer, Weighted
from sheetcnn.network.model import Weights
from sheetcnn.network.names import default_names
from sheetcnn.network.scaling import Scaling, per_channel


class Unsupported(Exception):
    """What a node asks for that no layer of ours does. The message follows the node's name."""


class LayerChain:
    """Layers are added one at a time, each taking the output of the last.

    `order` has the shape of one example of the model's current tensor, and holds the place of each
    of its numbers in our flattened maps. Transposing or reshaping only rearranges `order`.

    `waiting` is a scale and a shift for each of our maps or units, which the model has applied and
    we have not, because they are still to be folded into the next weights.
    """

    def __init__(self, shape: Shape) -> None:
        check_cells(prod(shape))
        self.shape = shape
        self.order = self.plain_order()
        self.layers: list[Layer] = []
        self.weights: dict[int, Weights] = {}  # by the layer's place
        self.waiting: tuple[Array, Array] | None = None
        self.divides_pixels = False  # whether the model itself takes 0 to 255 down to about 1

    def plain_order(self) -> Array:
        return np.arange(prod(self.shape)).reshape(self.shape)

    def is_channels_last(self) -> bool:
        maps = len(self.shape) == 3
        return maps and np.array_equal(self.order, self.plain_order().transpose(1, 2, 0))

    def need_maps(self) -> None:
        if len(self.shape) != 3 or not np.array_equal(self.order, self.plain_order()):
            raise Unsupported("works on something other than whole two-dimensional maps")

    def flatten(self, layer: Layer) -> None:
        """Add this flattening layer if there are maps. Every number keeps its place in `order`."""
        if len(self.shape) == 3:
            if self.waiting:
                scale, shift = (part.repeat(prod(self.shape[1:])) for part in self.waiting)
                self.waiting = scale, shift
            self.layers.append(layer)
            self.shape = (prod(self.shape),)

    def add(self, layer: Layer, weights: Weights | None = None) -> None:
        """Add a layer. One that changes the shape leaves the numbers in our own order."""
        if isinstance(layer, Weighted) and weights:
            if weights.values.shape != layer.weights_shape(self.shape):
                raise Unsupported("has weights that do not fit its input")
            self.weights[len(self.layers)] = self._absorb(weights)
        elif self.waiting:
            scale, shift = self.waiting
            if not layer.commutes(flips=not (scale >= 0).all(), shifts=bool(shift.any())):
                self._add_scale(scale, shift)
        self.layers.append(layer)
        if not is_activation(layer):
            self.shape = layer.output_shape(self.shape)
            check_cells(prod(self.shape))
            self.order = self.plain_order()

    def rescale(self, scale: Array | float, shift: Array | float) -> None:
        """Multiply and then add, by folding both into the weights just before, or else the next."""
        scales, shifts = self._per_map(scale), self._per_map(shift)
        if not self.weights and any(np.allclose(scales * n, 1, 1e-3) for n in (255, 127.5)):
            self.divides_pixels = True
        if last := self.weights.get(len(self.layers) - 1):
            values = (last.values.T * scales).T
            bias = shifts if last.bias is None else last.bias * scales + shifts
            keep_bias = last.bias is not None or bias.any()
            self.weights[len(self.layers) - 1] = Weights(values, bias if keep_bias else None)
        else:
            old_scales, old_shifts = self.waiting or (1, 0)
            self.waiting = old_scales * scales, old_shifts * scales + shifts

    def _add_scale(self, scale: Array, shift: Array) -> None:
        """What cannot be folded, such as a shift before zero padding, gets a layer of its own."""
        if not (np.isfinite([scale, shift]).all() and scale.all()):
            raise Unsupported("follows a normalisation that multiplies by 0 or is not finite")
        divisor = 255 if self.divides_pixels and not self.layers else 1
        mean, std = (_short(part / divisor) for part in (-shift / scale, 1 / scale))
        self.layers.append(scaling_layer(Scaling(divisor, mean, std)))
        self.waiting = None

    def _per_map(self, numbers: Array | float) -> Array:
        ours: Array = np.empty(self.order.size)
        ours[self.order] = np.broadcast_to(numbers, (1, *self.order.shape))[0]
        ours = ours.reshape(self.shape[0], -1)
        if np.ptp(ours, axis=1).any():
            raise Unsupported("treats the cells of one map differently")
        return ours[:, 0]

    def _absorb(self, weights: Weights) -> Weights:
        """W(scale × x + shift) + b is (W × scale) x + (W shift + b)."""
        if not self.waiting:
            return weights
        (scale, shift), self.waiting = self.waiting, None
        values = weights.values.reshape(*weights.values.shape[:2], -1)
        bias = values.sum(axis=2) @ shift + (0 if weights.bias is None else weights.bias)
        return Weights((values * scale[:, None]).reshape(weights.values.shape), bias)


def _short(numbers: Array) -> tuple[float, ...]:
    """To the 7 figures of a float32, so that 0.1307 is shown as it was typed."""
    return per_channel(np.array([float(f"{number:.7g}") for number in numbers]) + 0.0)


def is_activation(layer: Layer) -> bool:
    """Whether it leaves each number in its place, as a softmax does too."""
    return isinstance(layer, Activation) or layer.gives_probabilities


def named(layers: list[Layer]) -> tuple[Layer, ...]:
    """The layers with their usual names, such as Conv1 and Conv2."""
    usual: list[dict[str, Any]] = default_names(list(map(type, layers)))
    return tuple(replace(layer, **names) for layer, names in zip(layers, usual, strict=True))
