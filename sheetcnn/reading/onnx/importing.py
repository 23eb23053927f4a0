"""Open an ONNX file, and follow its nodes from the input to the output to make a network."""

from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx.external_data_helper import load_external_data_for_model
from onnx.numpy_helper import to_array

from sheetcnn.arrays import Array, Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_CELLS, MAX_SIDE
from sheetcnn.network.checks import check_cells, check_network
from sheetcnn.network.model import Network
from sheetcnn.network.preparation import Preparation
from sheetcnn.network.scaling import UNSCALED, GivenScaling, Scaling
from sheetcnn.reading.onnx.chain import LayerChain, Unsupported, named
from sheetcnn.reading.onnx.digit_trial import with_input_found
from sheetcnn.reading.onnx.operators import EITHER_WAY_ROUND, OPERATORS, Node, end_in_probabilities

# Exporters work out shapes and padding with these. They are run once, on constants alone.
ON_CONSTANTS = ("Constant", "ConstantOfShape", "Shape", "Gather", "Concat", "Slice", "ReduceProd")
STANDARD = ("", "ai.onnx")
OLDEST_OPSET = 7


def import_onnx(path: Path, given: GivenScaling) -> Network:
    try:
        model = _open_model(path)
        name, (batch, *sides) = _model_input(model)
        transposed = [node.op_type for node in model.graph.node[:1]] == ["Transpose"]
        chain = _start(tuple(sides), transposed)
        input_shape = chain.shape
        _follow(model, chain, name, batch)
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


def _open_model(path: Path) -> onnx.ModelProto:
    """A valid model that uses only operators we know."""
    try:
        check_cells(path.stat().st_size // 10)  # no number takes more bytes than that
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except OSError as error:
        raise SheetcnnError(f"It cannot be opened: {error.strerror}. Check the path.") from error
    except DecodeError as error:
        raise SheetcnnError("It is damaged or is not an ONNX model. Export it again.") from error
    used = {
        n.op_type if n.domain in STANDARD else f"{n.domain}.{n.op_type}" for n in model.graph.node
    }
    if unknown := used - {*OPERATORS, *ON_CONSTANTS}:
        raise SheetcnnError(
            f"Unsupported operator {', '.join(sorted(unknown))}. "
            f"Build the model from these: {', '.join(OPERATORS)}."
        )
    check_cells(sum(prod(tensor.dims) for tensor in model.graph.initializer))
    try:
        load_external_data_for_model(model, str(path.parent))
    except (OSError, ValueError, onnx.checker.ValidationError) as error:
        raise SheetcnnError(
            f"Its weights are in another file, which cannot be read ({_one_line(error)}). "
            "Keep the .data file beside the .onnx."
        ) from error
    try:
        onnx.checker.check_model(model)
    except (ValueError, onnx.checker.ValidationError) as error:
        raise SheetcnnError(
            f"It is not valid ONNX ({_one_line(error)}). Export it again."
        ) from error
    if _opset(model) < OLDEST_OPSET:
        raise SheetcnnError(f"Its opset is older than {OLDEST_OPSET}. Export it again.")
    return model


def _model_input(model: onnx.ModelProto) -> tuple[str, list[int]]:
    """The input's name and its sides. A batch that has no fixed size is taken as one example."""
    stored = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in stored]
    if len(inputs) != 1 or len(model.graph.output) != 1:
        raise SheetcnnError(
            f"It has {len(inputs)} inputs and {len(model.graph.output)} outputs. "
            "Export a model with one of each, and with its weights."
        )
    sides = [side.dim_value for side in inputs[0].type.tensor_type.shape.dim]
    if not 2 <= len(sides) <= 4 or min(sides[1:]) < 1:
        raise SheetcnnError(
            "Its input is not a batch of pictures or vectors of a fixed size. "
            "Export it with every side fixed but the batch's."
        )
    return inputs[0].name, [max(1, sides[0]), *sides[1:]]


def _follow(model: onnx.ModelProto, chain: LayerChain, current: str, batch: int) -> None:
    """Add each node to a chain that stands at the model's input, whose name is `current`."""
    shapes = {current: (batch, *chain.order.shape)}
    log_softmax_at = None
    try:
        where = "A stored tensor"
        constants = {tensor.name: to_array(tensor) for tensor in model.graph.initializer}
        for number, proto in enumerate(model.graph.node, 1):
            where = f"{proto.op_type} (node {number})"
            flowing = [name for name in proto.input if name and name not in constants]
            if not flowing or proto.op_type == "Shape":
                constants[proto.output[0]] = _evaluate(proto, constants, shapes, _opset(model))
                continue
            if flowing != [current]:
                raise Unsupported("is part of a branch, so the model is not one chain of layers")
            if log_softmax_at and proto.op_type != "Identity":
                raise Unsupported(f"comes after LogSoftmax (node {log_softmax_at})")
            log_softmax_at = number if proto.op_type == "LogSoftmax" else log_softmax_at
            inputs = [constants.get(name) for name in proto.input]
            position = list(proto.input).index(current)
            node = Node(where, _attributes(proto), inputs, position, _opset(model), batch)
            _apply(proto.op_type, chain, node)
            current = proto.output[0]
            shapes[current] = (batch, *chain.order.shape)
    except Unsupported as error:
        raise SheetcnnError(
            f"{where} {error}, which is not supported. Change that layer and export again."
        ) from error
    except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise SheetcnnError(
            f"{where} does not fit its inputs ({_one_line(error)}). Export the model again."
        ) from error
    if current != model.graph.output[0].name:
        raise SheetcnnError("Its output is not that of its last layer. Export one chain of layers.")


def _apply(operator: str, chain: LayerChain, node: Node) -> None:
    if operator not in OPERATORS:
        raise Unsupported("works on a layer's output")
    if node.position and operator not in EITHER_WAY_ROUND:
        raise Unsupported("takes a layer's output as other than its first input")
    with np.errstate(all="ignore"):  # weights that are not finite are refused afterwards
        OPERATORS[operator](chain, node)
    for key, value in node.attributes.items():
        raise Unsupported(f"has {key} = {value}")


def _evaluate(
    proto: onnx.NodeProto, constants: dict[str, Array], shapes: dict[str, Any], opset: int
) -> Array:
    """The output of a node that needs no more than constants and the shapes of tensors."""
    from onnx.reference import ReferenceEvaluator

    inputs = {
        name: constants[name] if name in constants else np.broadcast_to(0.0, shapes[name])
        for name in filter(None, proto.input)
    }
    if proto.op_type == "ConstantOfShape" and prod(inputs[proto.input[0]].tolist()) > MAX_CELLS:
        raise Unsupported(f"makes more than {MAX_CELLS:,} numbers")
    untyped = [onnx.helper.make_empty_tensor_value_info(name) for name in (*inputs, *proto.output)]
    graph = onnx.helper.make_graph([proto], "", untyped[: len(inputs)], untyped[len(inputs) :])
    outputs: Any = ReferenceEvaluator(graph, opsets={"": opset}).run(None, inputs)
    return np.asarray(outputs[0])


def _attributes(proto: onnx.NodeProto) -> dict[str, Any]:
    values = {each.name: onnx.helper.get_attribute_value(each) for each in proto.attribute}
    return {key: v.decode() if isinstance(v, bytes) else v for key, v in values.items()}


def _opset(model: onnx.ModelProto) -> int:
    return max((each.version for each in model.opset_import if each.domain in STANDARD), default=0)


def _one_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
