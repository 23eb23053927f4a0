"""Open an ONNX file and follow its nodes from the input to the output."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx.external_data_helper import load_external_data_for_model
from onnx.numpy_helper import to_array

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_CELLS
from sheetcnn.network.checks import check_cells
from sheetcnn.reading.onnx.chain import LayerChain, Unsupported
from sheetcnn.reading.onnx.operators import EITHER_WAY_ROUND, OPERATORS, Node

# Exporters work out shapes and padding with these. They are run once, on constants alone.
ON_CONSTANTS = ("Constant", "ConstantOfShape", "Shape", "Gather", "Concat", "Slice", "ReduceProd")
STANDARD = ("", "ai.onnx")
OLDEST_OPSET = 7


def open_model(path: Path) -> onnx.ModelProto:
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


def model_input(model: onnx.ModelProto) -> tuple[str, list[int]]:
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


def follow(model: onnx.ModelProto, chain: LayerChain) -> None:
    """Add each node to a chain that stands at the model's input."""
    current, (batch, *_) = model_input(model)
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
