"""The steps of a backward pass that the sheets show, but that training has no need to keep."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sheetcnn.arrays import Array, Shape
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.pool import Pool
from sheetcnn.network.layer import Pair
from sheetcnn.network.model import Network
from sheetcnn.reference.forward import weights_of
from sheetcnn.reference.layers import output

NOISE = 1e-14  # as a share of a layer's largest number


def _without_noise(values: Array) -> Array:
    """Numbers that differ from each other, or from 0, only by rounding are made the same."""
    noise = NOISE * np.abs(values).max()
    distinct, places = np.unique(np.where(np.abs(values) <= noise, 0, values), return_inverse=True)
    is_first = np.diff(distinct, prepend=-np.inf) > noise
    return np.asarray(distinct[is_first][is_first.cumsum() - 1][places].reshape(values.shape))


def forward_with_ties(network: Network, pixels: Array) -> list[Array]:
    """As `forward`, but rounding in a convolution decides no winner and opens no ReLU."""
    values = [pixels.astype(np.float64)]
    for layer in network.layers:
        result = output(layer, values[-1][None], *weights_of(network, layer))[0]
        values.append(_without_noise(result) if isinstance(layer, Convolution) else result)
    return values


def spread_shape(layer: Convolution, source: Shape) -> Shape:
    return layer.kernels, source[1] + layer.size[0] - 1, source[2] + layer.size[1] - 1


def spread(layer: Convolution, source: Shape, gradient: Array) -> tuple[Array, tuple[slice, ...]]:
    """The gradient a stride apart among zeros, padded to reach every input; and where it lies."""
    rows, columns = (
        slice(side - 1, side + (count - 1) * step, step)
        for side, count, step in zip(layer.size, gradient.shape[1:], layer.stride, strict=True)
    )
    values = np.zeros(spread_shape(layer, source))
    values[:, rows, columns] = gradient
    return values, (slice(None), rows, columns)


def row_tops(layer: Pool, maps: Array) -> Array:
    """The largest number in each row of each window."""
    rows = sliding_window_view(maps, layer.size[1], 2)[:, :, :: layer.stride[1]]
    return np.asarray(rows.max(axis=-1))


def winners(maps: Array, size: Pair, stride: Pair) -> tuple[Array, Array, Array]:
    """The map, row and column of each window's first largest cell."""
    windows = sliding_window_view(maps, size, (1, 2))[:, :: stride[0], :: stride[1]]
    channel, row, column = np.indices(windows.shape[:3])
    down = windows.max(axis=-1).argmax(axis=-1)
    across = windows[channel, row, column, down].argmax(axis=-1)
    return np.asarray(channel), row * stride[0] + down, column * stride[1] + across


def ln_softmax(scores: Array) -> Array:
    return np.asarray(scores - np.logaddexp.reduce(scores))


def ln_sigmoid(scores: Array) -> Array:
    return np.asarray(-np.logaddexp(0, -scores))


def log_losses(scores: Array, targets: Array) -> Array:
    """The log loss of each score, against its target of 0 or 1."""
    return np.asarray(-targets * ln_sigmoid(scores) - (1 - targets) * ln_sigmoid(-scores))
