"""Turn a sequential ONNX model into a network."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.layers import scaling_layer
from sheetcnn.limits import MAX_SIDE
from sheetcnn.network.checks import check_network
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import Network
from sheetcnn.network.names import default_names
from sheetcnn.network.preparation import Preparation
from sheetcnn.network.scaling import UNSCALED, Scaling
from sheetcnn.reading.onnx.chain import LayerChain
from sheetcnn.reading.onnx.operators import end_in_probabilities


@dataclass(frozen=True)
class Imported:
    network: Network  # just what the file holds, with no scaling before it
    divides_pixels: bool  # whether the model itself takes 0 to 255 down to about 1


def import_onnx(path: Path) -> Imported:
    try:
        from sheetcnn.reading.onnx.graph import follow, model_input, open_model
    except ImportError as error:
        raise SheetcnnError(
            f"Reading {path} needs the onnx package. Install it with: pip install onnx"
        ) from error
    try:
        model = open_model(path)
        _, (_, *sides) = model_input(model)
        transposed = [node.op_type for node in model.graph.node[:1]] == ["Transpose"]
        chain = _start(tuple(sides), transposed)
        input_shape = chain.shape
        follow(model, chain)
        _finish(chain)
    except SheetcnnError as error:
        raise SheetcnnError(f"{path}: {error}") from error
    layers = _named(chain.layers)
    network = Network(
        name=path.stem,
        input_shape=input_shape,
        layers=layers,
        weights={layers[place].name: weights for place, weights in chain.weights.items()},
        labels=tuple(map(str, range(_classes(chain)))),
        description=f"Imported from {path.name}",
        preparation=_preparation(input_shape),
        default_input=_default_input(input_shape),
    )
    return Imported(check_network(network, str(path)), chain.divides_pixels)


def with_scaling(network: Network, scaling: Scaling) -> Network:
    """An imported network after `scaling`, which shares a sheet with the model's own if it can."""
    first, *rest = network.layers
    if scaling == UNSCALED:
        return network
    if (own := first.scaling) and not scaling.normalises:
        layers = [scaling_layer(replace(own, divisor=own.divisor * scaling.divisor)), *rest]
    else:
        layers = [scaling_layer(scaling), first, *rest]
    return replace(network, layers=_named(layers))


def _start(sides: Shape, transposed: bool) -> LayerChain:
    """A chain at the input, whose channels may come first (PyTorch) or last (Keras)."""
    if len(sides) == 1:
        return LayerChain(sides)
    full = (1, *sides) if len(sides) == 2 else sides
    first, last = full[0] in (1, 3), len(sides) == 3 and full[2] in (1, 3)
    channels_last = last and (transposed or not first)
    shape = (full[2], *full[:2]) if channels_last else full
    if not (first or last) or max(shape) > MAX_SIDE:
        raise SheetcnnError(
            f"Its input is {'×'.join(map(str, sides))}. Use a model that takes grey or RGB "
            f"pictures of up to {MAX_SIDE:,} a side."
        )
    chain = LayerChain(shape)
    chain.order = chain.order.transpose(1, 2, 0) if channels_last else chain.order.reshape(sides)
    return chain


def _finish(chain: LayerChain) -> None:
    """End a classifier in probabilities, and refuse an output that we would get wrong."""
    if chain.waiting:
        raise SheetcnnError(
            "It ends by scaling or shifting (BatchNormalization, Add, Sub, Mul or Div), with no "
            "weights to fold that into. Remove that step and export again."
        )
    in_order = np.array_equal(chain.order.ravel(), np.arange(chain.order.size))
    if not (in_order or chain.is_channels_last()) or not chain.layers:
        raise SheetcnnError(
            "It ends by rearranging its numbers (Transpose or Reshape). "
            "End it with maps or a dense layer, and export again."
        )
    if chain.order.ndim == 1 or chain.shape[1:] == (1, 1):
        end_in_probabilities(chain)


def _classes(chain: LayerChain) -> int:
    if chain.shape == (1,):
        return 2 if chain.layers[-1].loss == "log_loss" else 0
    return chain.shape[0] if len(chain.shape) == 1 else 0


def _named(layers: list[Layer]) -> tuple[Layer, ...]:
    usual: list[dict[str, Any]] = default_names(list(map(type, layers)))
    return tuple(replace(layer, **names) for layer, names in zip(layers, usual, strict=True))


def _preparation(shape: Shape) -> Preparation:
    if len(shape) == 1:
        return Preparation()
    channels, height, width = shape
    return Preparation((width, height), channel="rgb" if channels == 3 else "grey")


def _default_input(shape: Shape) -> str | Array:
    if len(shape) == 1:
        return np.ones(shape)
    return "house" if shape[0] == 3 else "apple"
