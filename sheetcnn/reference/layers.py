"""Each layer's forward rule, with its backward rules directly under it.

Every array is a batch, (examples, channels, rows, columns) or (examples, length), and keeps its
dtype. x is a layer's input and y its output; dx and dy are the loss's gradients at them. A layer
with several inputs takes each in turn in the place of x, and returns a tuple with a dx for each.
"""

from collections.abc import Iterator
from functools import reduce, singledispatch

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.leaky_relu import LeakyReLU
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool
from sheetcnn.layers.relu import ReLU
from sheetcnn.layers.scale import Scale
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.layers.tanh import Tanh
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import Weights

BAND = 250_000  # window cells that a convolution copies at a time


@singledispatch
def output(layer: Layer, *terms: Array | Weights) -> Array:
    """y, from x and, for a weighted layer, its weights."""
    raise NotImplementedError(type(layer))


@singledispatch
def input_gradient(layer: Layer, *terms: Array | Weights) -> Array | tuple[Array, ...]:
    """dx, from x, y, dy and any weights."""
    raise NotImplementedError(type(layer))


@singledispatch
def weights_gradient(layer: Layer, *terms: Array | Weights) -> Weights:
    """The gradients at the weights and the bias, from x, dy and the weights, over the batch."""
    raise NotImplementedError(type(layer))


def input_gradients(layer: Layer, *terms: Array | Weights) -> tuple[Array, ...]:
    """A dx for each input, however many there are."""
    found = input_gradient(layer, *terms)
    return found if isinstance(found, tuple) else (found,)


@output.register
def scale(layer: Scale, x: Array) -> Array:
    scaled = x / layer.divisor
    if not layer.scaling.normalises:
        return scaled
    return np.asarray((scaled - _by_channel(layer.mean, x)) / _by_channel(layer.std, x))


@input_gradient.register
def scale_back(layer: Scale, x: Array, y: Array, dy: Array) -> Array:
    return np.asarray(dy / layer.divisor / _by_channel(layer.std, dy))


def _by_channel(numbers: tuple[float, ...], batch: Array) -> Array:
    return np.array(numbers, np.result_type(batch, 1.0)).reshape(-1, *[1] * (batch.ndim - 2))


@output.register
def pad(layer: Pad, x: Array) -> Array:
    y = np.zeros_like(x, shape=(len(x), *layer.output_shape(x.shape[1:])))
    _inside(layer, x, y)[:] = x
    return y


@input_gradient.register
def pad_back(layer: Pad, x: Array, y: Array, dy: Array) -> Array:
    return _inside(layer, x, dy)


@output.register
def convolve(layer: Convolution, x: Array, weights: Weights) -> Array:
    """Multiply each window by the kernel, add it all up and add the bias."""
    kernels = weights.values.reshape(layer.kernels, -1)
    y = np.concatenate([kernels @ windows for windows in _windows(layer, x)], axis=1)
    if weights.bias is not None:
        y += weights.bias[:, None]
    return y.reshape(*layer.output_shape(x.shape[1:]), len(x)).transpose(3, 0, 1, 2)


@input_gradient.register
def convolve_back(layer: Convolution, x: Array, y: Array, dy: Array, weights: Weights) -> Array:
    """Each output hands dy × the kernel back to the window it came from."""
    dx, by_map = np.zeros_like(x), _by_map(dy)
    for (row, column), cells in _places(layer, y):
        share = weights.values[:, :, row, column].T @ by_map
        dx[cells] += share.reshape(-1, *y.shape[2:], len(x)).transpose(3, 0, 1, 2)
    return dx


@weights_gradient.register
def convolve_learn(layer: Convolution, x: Array, dy: Array, weights: Weights) -> Weights:
    """Add up every window × the dy of the output that it made."""
    by_map, start = _by_map(dy), 0
    total = np.zeros(weights.values.shape, dy.dtype)
    for windows in _windows(layer, x):
        end = start + windows.shape[1]
        total += (windows @ by_map[:, start:end].T).T.reshape(total.shape)
        start = end
    return Weights(total, None if weights.bias is None else by_map.sum(axis=1))


@output.register
def dense(layer: Dense, x: Array, weights: Weights) -> Array:
    y: Array = x @ weights.values.T
    return y if weights.bias is None else y + weights.bias


@input_gradient.register
def dense_back(layer: Dense, x: Array, y: Array, dy: Array, weights: Weights) -> Array:
    return np.asarray(dy @ weights.values)


@weights_gradient.register
def dense_learn(layer: Dense, x: Array, dy: Array, weights: Weights) -> Weights:
    return Weights(dy.T @ x, None if weights.bias is None else dy.sum(axis=0))


@output.register
def relu(layer: ReLU, x: Array) -> Array:
    return np.asarray(np.maximum(x, 0))


@input_gradient.register
def relu_back(layer: ReLU, x: Array, y: Array, dy: Array) -> Array:
    """The slope at exactly 0 is taken as 0."""
    return np.asarray(dy * (x > 0))


@output.register
def leaky_relu(layer: LeakyReLU, x: Array) -> Array:
    return np.where(x > 0, x, layer.slope * x)


@input_gradient.register
def leaky_relu_back(layer: LeakyReLU, x: Array, y: Array, dy: Array) -> Array:
    """The slope at exactly 0 is taken as that of the negative side."""
    return np.where(x > 0, dy, layer.slope * dy)


@output.register
def sigmoid(layer: Sigmoid, x: Array) -> Array:
    small = np.exp(-np.abs(x))  # e is never raised to a positive power, so it cannot overflow
    return np.asarray(np.where(x >= 0, 1, small) / (1 + small))


@input_gradient.register
def sigmoid_back(layer: Sigmoid, x: Array, y: Array, dy: Array) -> Array:
    return np.asarray(dy * y * (1 - y))


@output.register
def tanh(layer: Tanh, x: Array) -> Array:
    return np.asarray(np.tanh(x))


@input_gradient.register
def tanh_back(layer: Tanh, x: Array, y: Array, dy: Array) -> Array:
    return np.asarray(dy * (1 - y * y))


@output.register
def pool(layer: Pool, x: Array) -> Array:
    """Combine down each window's columns and then across, which is quick for any size."""
    combine = np.maximum if layer.mode == "max" else np.add
    _, height, width = layer.output_shape(x.shape[1:])
    (rows, columns), (down, across) = layer.size, layer.stride
    x = reduce(combine, (x[:, :, _every(row, down, height)] for row in range(rows)))
    x = reduce(combine, (x[..., _every(column, across, width)] for column in range(columns)))
    return x if layer.mode == "max" else x / (rows * columns)


@input_gradient.register
def pool_back(layer: Pool, x: Array, y: Array, dy: Array) -> Array:
    """The first largest cell in reading order takes all of dy; an average shares it equally."""
    dx, unclaimed = np.zeros_like(x), np.empty_like(y)
    unclaimed[:] = dy
    for _, cells in _places(layer, y):
        if layer.mode == "max":
            share = unclaimed * (x[cells] == y)
            unclaimed -= share
        else:
            share = unclaimed / (layer.size[0] * layer.size[1])
        dx[cells] += share
    return dx


@output.register
def global_pool(layer: GlobalPool, x: Array) -> Array:
    return np.asarray(x.max(axis=(2, 3)) if layer.mode == "max" else x.mean(axis=(2, 3)))


@input_gradient.register
def global_pool_back(layer: GlobalPool, x: Array, y: Array, dy: Array) -> Array:
    cells = x.reshape(*y.shape, -1)
    if layer.mode == "max":
        shares = np.arange(cells.shape[2]) == cells.argmax(axis=2, keepdims=True)
    else:
        shares = np.full_like(cells, 1 / cells.shape[2])
    return np.asarray(dy[..., None] * shares).reshape(x.shape)


@output.register
def flatten(layer: Flatten, x: Array) -> Array:
    return x.reshape(len(x), -1)


@input_gradient.register
def flatten_back(layer: Flatten, x: Array, y: Array, dy: Array) -> Array:
    return dy.reshape(x.shape)


@output.register
def softmax(layer: Softmax, x: Array) -> Array:
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


@input_gradient.register
def softmax_back(layer: Softmax, x: Array, y: Array, dy: Array) -> Array:
    return np.asarray(y * (dy - (dy * y).sum(axis=1, keepdims=True)))


def _inside(layer: Pad, x: Array, padded: Array) -> Array:
    return padded[:, :, _every(layer.top, 1, x.shape[2]), _every(layer.left, 1, x.shape[3])]


def _every(start: int, step: int, count: int) -> slice:
    return slice(start, start + step * count, step)


def _places(
    layer: Convolution | Pool, y: Array
) -> Iterator[tuple[tuple[int, int], tuple[slice, ...]]]:
    """Each place within the window, in reading order, and the input cells that ever lie there."""
    for row, column in np.ndindex(layer.size):
        rows = _every(row, layer.stride[0], y.shape[2])
        columns = _every(column, layer.stride[1], y.shape[3])
        yield (row, column), (slice(None), slice(None), rows, columns)


def _by_map(maps: Array) -> Array:
    """A row for each map. The examples vary fastest, which keeps strided copies in long runs."""
    return maps.transpose(1, 2, 3, 0).reshape(maps.shape[1], -1)


def _windows(layer: Convolution, x: Array) -> Iterator[Array]:
    """A column for each window, ordered as in `_by_map`, a band of output rows at a time."""
    x = np.ascontiguousarray(x.transpose(1, 2, 3, 0))
    _, height, width = layer.output_shape(x.shape[:3])
    channel, row, column, example = x.strides
    steps = channel, row, column, row * layer.stride[0], column * layer.stride[1], example
    view = np.ndarray((len(x), *layer.size, height, width, x.shape[3]), x.dtype, x, 0, steps)
    band = max(1, BAND * height // view.size)
    for top in range(0, height, band):
        yield view[:, :, :, top : top + band].reshape(len(x) * layer.size[0] * layer.size[1], -1)
