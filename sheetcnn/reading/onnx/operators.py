"""What each supported ONNX operator adds to the chain of layers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isfinite, prod
from typing import Any

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.leaky_relu import LeakyReLU
from sheetcnn.layers.pad import Pad, same_padding
from sheetcnn.layers.pool import Pool, PoolMode
from sheetcnn.layers.relu import ReLU
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.layers.tanh import Tanh
from sheetcnn.network.layer import Pair
from sheetcnn.network.model import Weights
from sheetcnn.reading.onnx.chain import LayerChain, Unsupported, is_activation

FLOAT, DOUBLE = 1, 11  # in TensorProto.DataType
FLATTEN = Flatten(Flatten.default_name)


@dataclass(frozen=True)
class Node:
    """An operator takes the attributes that it understands; any left over are refused."""

    name: str
    attributes: dict[str, Any]
    inputs: list[Array | None]  # the constants; None for the flowing tensor or one left out
    position: int  # of the flowing tensor among the inputs
    opset: int
    batch: int

    def take(self, key: str, default: Any = None) -> Any:
        return self.attributes.pop(key, default)

    def setting(self, key: str, default: float) -> float:
        """A float that formulas will show, as it was typed: ONNX stores 0.1 as 0.100000001…"""
        if not isfinite(value := self.take(key, default)):
            raise Unsupported(f"has {key} = {value}")
        return float(str(np.float32(value)))

    def need(self, key: str, *allowed: Any) -> Any:
        """An attribute that must have one of these values, the first being its default."""
        if (value := self.take(key, allowed[0])) not in allowed:
            raise Unsupported(f"has {key} = {value}")
        return value

    def constant(self, index: int, key: str = "") -> Any:
        """An input, or the attribute that older opsets have in its place, or None."""
        given = self.inputs[index] if index < len(self.inputs) else None
        return self.take(key) if given is None else given

    def numbers(self, index: int) -> Any:
        given = self.constant(index)
        return None if given is None else given.astype(np.float64)


def _convolution(chain: LayerChain, node: Node) -> None:
    values = node.numbers(1)
    size, stride, pad = _window(chain, node, list(values.shape[2:]))
    node.need("group", 1)
    if pad:
        chain.add(pad)
    layer = Convolution(node.name, "", len(values), size, stride)
    chain.add(layer, Weights(values, node.numbers(2)))


def _pool(mode: PoolMode, chain: LayerChain, node: Node) -> None:
    padding = {key: node.attributes.get(key) for key in ("pads", "auto_pad")}
    size, stride, pad = _window(chain, node, node.attributes["kernel_shape"])
    if pad:
        key = "auto_pad" if str(padding["auto_pad"]).startswith("SAME") else "pads"
        raise Unsupported(f"has {key} = {padding[key]} (padded pooling)")
    node.need("ceil_mode", 0)
    node.take("count_include_pad")  # there is no padding to count
    node.take("storage_order")  # describes only the indices, a second output
    chain.add(Pool(node.name, mode, size, stride))


def _window(chain: LayerChain, node: Node, shape: list[int]) -> tuple[Pair, Pair, Pad | None]:
    """The size, stride and padding of a convolution or a pool."""
    chain.need_maps()
    node.need("kernel_shape", shape)
    node.need("dilations", [1, 1])
    (rows, columns), (down, across) = shape, node.take("strides", (1, 1))
    if min(rows, columns, down, across) < 1:
        raise Unsupported("has a kernel_shape or strides below 1")
    top, left, bottom, right = node.take("pads", (0, 0, 0, 0))
    auto = node.need("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
    if auto.startswith("SAME"):
        pad = same_padding("", chain.shape, (rows, columns), (down, across))
        top, bottom, left, right = pad.top, pad.bottom, pad.left, pad.right
        if auto == "SAME_LOWER":
            top, bottom, left, right = bottom, top, right, left
    return (rows, columns), (down, across), _border(top, bottom, left, right)


def _border(*sides: int) -> Pad | None:
    if min(sides) < 0:
        raise Unsupported("has negative pads")
    return Pad("", *map(int, sides)) if any(sides) else None


def _pad(chain: LayerChain, node: Node) -> None:
    node.need("mode", "constant")
    if node.constant(2, "value"):
        raise Unsupported("has a constant_value other than 0")
    last = chain.is_channels_last()
    if not last:
        chain.need_maps()
    pads, axes = np.zeros((4, 2), int), node.constant(3)
    pads[slice(None) if axes is None else axes] = np.reshape(node.constant(1, "pads"), (2, -1)).T
    pads = pads[[0, 3, 1, 2]] if last else pads
    if pads[:2].any():
        raise Unsupported("has pads on the batch or the channels")
    if pad := _border(*pads[2:].ravel()):
        chain.add(pad)
        chain.order = chain.order.transpose(1, 2, 0) if last else chain.order


def _reduce(mode: PoolMode, chain: LayerChain, node: Node, axes: Any = None) -> None:
    """Global pooling, if each number that comes out is made from one whole map."""
    node.need("noop_with_empty_axes", 0)
    axes = node.constant(1, "axes") if axes is None else axes
    gone = sorted(int(a) % (chain.order.ndim + 1) - 1 for a in ([0] if axes is None else axes))
    maps = chain.order // prod(chain.shape[1:])
    keep = bool(node.take("keepdims", 1))
    per_map = prod(chain.order.shape[axis] for axis in gone) == prod(chain.shape[1:])
    if len(chain.shape) != 3 or -1 in gone or not per_map or np.ptp(maps, tuple(gone)).any():
        raise Unsupported(f"has axes = {np.array(axes).tolist()}, which are not whole maps")
    chain.add(GlobalPool(node.name, mode))
    chain.order = maps.max(tuple(gone), keepdims=keep)


def _gemm(chain: LayerChain, node: Node) -> None:
    node.need("transA", 0)
    values = node.numbers(1) if node.take("transB", 0) else node.numbers(1).T
    _dense(chain, node, values * node.take("alpha", 1))
    beta = node.take("beta", 1)
    if (bias := node.numbers(2)) is not None:
        chain.rescale(1, bias * beta)


def _dense(chain: LayerChain, node: Node, values: Array) -> None:
    """Put the weights in our order, which a channels-last flatten does not share."""
    if chain.order.ndim != 1 or values.shape[1:] != chain.order.shape:
        raise Unsupported("multiplies something other than one whole vector by a matrix")
    chain.flatten(FLATTEN)
    weights = Weights(values[:, chain.order.argsort()])
    chain.add(Dense(node.name, "", len(values)), weights)


def _batch_normalisation(chain: LayerChain, node: Node) -> None:
    node.need("training_mode", 0)
    node.need("spatial", 1)
    node.take("momentum")  # used only in training
    column = (-1,) + (1,) * (chain.order.ndim - 1)
    gain, bias, mean, variance = (node.numbers(index).reshape(column) for index in range(1, 5))
    scale = gain / np.sqrt(variance + node.take("epsilon", 1e-5))
    chain.rescale(scale, bias - mean * scale)


def _softmax(chain: LayerChain, node: Node) -> None:
    axis = node.take("axis", -1 if node.opset >= 13 else 1)
    sides = (0, *chain.order.shape)
    if (sides[axis] if node.opset >= 13 else prod(sides[axis:])) != chain.order.size:
        raise Unsupported(f"has axis = {axis}, which is not one whole vector")
    chain.flatten(FLATTEN)
    chain.add(Softmax(node.name))


def end_in_probabilities(chain: LayerChain) -> None:
    """Make the output a vector, and add a softmax or a sigmoid if it is bare scores."""
    activated = is_activation(chain.layers[-1])
    chain.flatten(FLATTEN)
    if not activated:
        chain.add(Softmax("") if chain.shape[0] > 1 else Sigmoid(""))


def _reshape(chain: LayerChain, node: Node) -> None:
    old, new = (node.batch, *chain.order.shape), node.constant(1).tolist()
    if not node.take("allowzero"):
        new = [side or old[axis] for axis, side in enumerate(new)]
    if new[0] not in (-1, node.batch) or (new[0] == -1 and prod(new[1:]) != chain.order.size):
        raise Unsupported(f"has shape = {new}, which mixes the examples of a batch")
    chain.order = chain.order.reshape(new[1:])


def _flatten(chain: LayerChain, node: Node) -> None:
    node.need("axis", 1, -chain.order.ndim)
    chain.order = chain.order.ravel()


def _transpose(chain: LayerChain, node: Node) -> None:
    perm = node.take("perm", list(range(chain.order.ndim, -1, -1)))
    if perm[0] != 0:
        raise Unsupported(f"has perm = {perm}, which moves the batch")
    chain.order = chain.order.transpose([axis - 1 for axis in perm[1:]])


def _change_rank(change: Callable[..., Array], chain: LayerChain, node: Node) -> None:
    axes = node.constant(1, "axes")
    axes = None if axes is None else tuple(map(int, axes))
    if node.batch > 1 and (axes is None or 0 in axes):
        raise Unsupported("has axes that include the batch")
    # With one example, a new first axis can be the batch, and the old one a channel.
    changed = change(chain.order[None], axes)
    if changed.ndim < 2 or len(changed) > 1:
        raise Unsupported("has axes that include the batch")
    chain.order = changed[0]


def _dropout(chain: LayerChain, node: Node) -> None:
    if node.constant(2):
        raise Unsupported("has training_mode = true")
    node.take("ratio")  # both are used only in training
    node.take("seed")


def _cast(chain: LayerChain, node: Node) -> None:
    node.need("to", FLOAT, DOUBLE)
    node.take("saturate")  # applies only to 8-bit floats


OPERATORS: dict[str, Callable[[LayerChain, Node], None]] = {
    "Conv": _convolution,
    "Pad": _pad,
    "Relu": lambda chain, node: chain.add(ReLU(node.name)),
    "LeakyRelu": lambda chain, node: chain.add(LeakyReLU(node.name, node.setting("alpha", 0.01))),
    "Sigmoid": lambda chain, node: chain.add(Sigmoid(node.name)),
    "Tanh": lambda chain, node: chain.add(Tanh(node.name)),
    "MaxPool": partial(_pool, "max"),
    "AveragePool": partial(_pool, "average"),
    "GlobalMaxPool": partial(_reduce, "max", axes=(2, 3)),
    "GlobalAveragePool": partial(_reduce, "average", axes=(2, 3)),
    "ReduceMax": partial(_reduce, "max"),
    "ReduceMean": partial(_reduce, "average"),
    "Gemm": _gemm,
    "MatMul": lambda chain, node: _dense(chain, node, node.numbers(1).T),
    "BatchNormalization": _batch_normalisation,
    "Add": lambda chain, node: chain.rescale(1, node.numbers(1 - node.position)),
    "Sub": lambda chain, node: chain.rescale(1, -node.numbers(1)),
    "Mul": lambda chain, node: chain.rescale(node.numbers(1 - node.position), 0),
    "Div": lambda chain, node: chain.rescale(1 / node.numbers(1), 0),
    "Softmax": _softmax,
    "LogSoftmax": _softmax,  # allowed only last, where the probabilities are what is wanted
    "Flatten": _flatten,
    "Reshape": _reshape,
    "Transpose": _transpose,
    "Squeeze": partial(_change_rank, np.squeeze),
    "Unsqueeze": partial(_change_rank, np.expand_dims),
    "Dropout": _dropout,
    "Cast": _cast,
    "Identity": lambda chain, node: None,
}
EITHER_WAY_ROUND = ("Add", "Mul")
