"""Turn a sequential ONNX model into a network."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sheetcnn.arrays import Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_SIDE
from sheetcnn.network.checks import check_network
from sheetcnn.network.model import Network
from sheetcnn.network.preparation import Preparation
from sheetcnn.network.scaling import UNSCALED, GivenScaling, Scaling
from sheetcnn.reading.onnx.chain import LayerChain, named
from sheetcnn.reading.onnx.digit_trial import with_input_found
from sheetcnn.reading.onnx.operators import end_in_probabilities


def import_onnx(path: Path, given: GivenScaling) -> Network:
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
    layers = named(chain.layers)
    network = Network(
        name=path.stem,
        input_shape=input_shape,
        layers=layers,
        weights={layers[place].name: weights for place, weights in chain.weights.items()},
        labels=tuple(map(str, range(_classes(chain)))),
        description=f"Imported from {path.name}",
        default_input=np.ones(input_shape),
    )
    if len(input_shape) == 3:
        channels, height, width = input_shape
        preparation = Preparation((width, height), channel="rgb" if channels == 3 else "grey")
        sample = "house" if channels == 3 else "apple"
        network = replace(network, preparation=preparation, default_input=sample)
    usual = UNSCALED if chain.divides_pixels or len(input_shape) == 1 else Scaling()
    network = with_input_found(check_network(network, str(path)), given, usual)
    return check_network(network, str(path))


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
