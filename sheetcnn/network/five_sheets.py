"""The default network: Input, Kernel, Output, ReLU and Pool."""

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.pad import Pad, same_padding
from sheetcnn.layers.pool import Pool, PoolMode
from sheetcnn.layers.relu import ReLU
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import Network, Weights


def five_sheets(
    shape: Shape,
    kernel: Array,
    stride: int = 1,
    padding: int | str = "valid",
    bias: float | None = None,
    pool: PoolMode = "max",
    pool_size: int = 2,
) -> Network:
    height, width = kernel.shape
    size, steps, block = (height, width), (stride, stride), (pool_size, pool_size)
    if padding == "same":
        pad = same_padding("Padded", shape, size, steps)
    else:
        pad = Pad("Padded", *[0 if padding == "valid" else int(padding)] * 4)
    layers: list[Layer] = [pad] if pad.output_shape(shape) != shape else []
    layers += [
        Convolution("Output", "Kernel", 1, size, steps),
        ReLU("ReLU"),
        Pool("Pool", pool, block, block),
    ]
    weights = Weights(kernel[None, None], None if bias is None else np.array([bias]))
    return Network("five sheets", shape, tuple(layers), {"Output": weights}, default_input="apple")
