"""A sheet for the input, for each layer and for each layer's weights."""

from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.layers.convolution import Convolution, convolution, convolution_to_fill
from sheetcnn.layers.dense import Dense, dense
from sheetcnn.layers.flatten import Flatten, flatten
from sheetcnn.layers.global_pool import GlobalPool, global_pool
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool, pool, pool_at_a1
from sheetcnn.layers.relu import ReLU, relu
from sheetcnn.layers.scale import Scale, scale
from sheetcnn.layers.sigmoid import Sigmoid, sigmoid
from sheetcnn.layers.softmax import Softmax, exponentials, softmax
from sheetcnn.layers.tanh import Tanh, tanh
from sheetcnn.network.layer import Layer, Weighted
from sheetcnn.network.model import INPUT, Network, Weights
from sheetcnn.sheets import look, words
from sheetcnn.sheets.look import CAPTION, Shading
from sheetcnn.sheets.placing import Placed, add_padded, place, place_weights
from sheetcnn.spreadsheet.dialects import address
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.workbook import Allowed, Style, Workbook


@dataclass(frozen=True, eq=False)
class Stage:
    """The input or one layer, as later sheets need it."""

    name: str
    cells: Cells
    values: Array
    shading: Shading
    names: list[str]  # of its maps, or of a vector's numbers
    layer: Layer | None = None
    weights: Weights | None = None
    weight_cells: Cells | None = None
    bias_cells: Cells | None = None


def _names(network: Network, position: int, shape: Shape, source: Stage | None) -> list[str]:
    """What to call each map, or each number of a vector, at this position in the network."""
    layer = network.layers[position - 1] if position else None
    is_last = not any(isinstance(later, Weighted) for later in network.layers[position:])
    if is_last and network.detection:
        return ["x", "y", "w", "h", "confidence", *network.labels]
    if is_last and shape == (len(network.labels),):
        return list(network.labels)
    if is_last and shape == (1,) and len(network.labels) == 2:
        return [network.labels[1]]
    if source and isinstance(layer, Flatten) and source.values.ndim == 3:
        return [f"{source.name} {address(*cell)}" for cell in source.cells.places()]
    if source and not isinstance(layer, Weighted):
        return source.names
    if not source and shape[0] == len(shape) == 3:
        return ["Red", "Green", "Blue"]
    word = "Map" if len(shape) == 3 else "Neuron" if source else INPUT
    return [f"{word} {n + 1}" for n in range(shape[0])]


def add_input(
    workbook: Workbook, network: Network, values: Array, shading: Shading, allowed: Allowed
) -> Stage:
    if values.ndim == 1:
        note = "The numbers that go into the network."
    elif shading.white is None:
        note = f"The numbers that go into the network. {shading.palette.key}"
    else:
        full = "the brightest" if len(values) == 3 else "white"
        note = f"One number for each pixel: 0 is black and {shading.white:g} is {full}."
    names = _names(network, 0, values.shape, None)
    placed = place(workbook, INPUT, values, names, f"{note}\n\n{words.EDITABLE}", spare=0)
    placed.sheet.add(placed.cells, values, look.editable(placed.style), name=INPUT, allowed=allowed)
    look.shade(placed.sheet, placed.cells, shading, len(values))
    return Stage(INPUT, placed.cells, values, shading, names)


def _add_weights(
    workbook: Workbook, layer: Weighted, weights: Weights, source: Stage, names: list[str]
) -> tuple[Cells, Cells | None]:
    name, note = layer.weights_name, f"{words.weights_explanation(layer)}\n\n{words.EDITABLE}"
    placed = place_weights(workbook, name, weights, source.names, names, note)
    sheet, style = placed.sheet, look.editable(placed.style)
    sheet.add(
        placed.cells, weights.values, style, name=name, allowed=look.any_number(weights.values)
    )
    look.shade(sheet, placed.cells, Shading(source.shading.palette))
    if placed.bias is None:
        return placed.cells, None
    if weights.bias is None:
        sheet.add(placed.bias, "none", replace(CAPTION, align="center"))
        return placed.cells, None
    style, allowed = (
        replace(look.editable(placed.bias_style), fill=look.CREAM),
        look.any_number(weights.bias),
    )
    sheet.add(placed.bias, weights.bias, style, name=f"{name} bias", allowed=allowed)
    return placed.cells, placed.bias


def _formula(layer: Layer, source: Cells, weights: Cells | None, bias: Cells | None) -> Formula:
    match layer:
        case Scale():
            return scale(source, layer)
        case Convolution() if weights:
            return convolution(source, weights, bias, layer.stride)
        case Dense() if weights:
            return dense(source, weights, bias)
        case ReLU():
            return relu(source)
        case Sigmoid():
            return sigmoid(source)
        case Tanh():
            return tanh(source)
        case Pool():
            rule = pool_at_a1 if source.shape[0] == 1 else pool
            return rule(source, layer.mode, layer.size, layer.stride)
        case GlobalPool():
            return global_pool(source, layer.mode)
        case Flatten():
            return flatten(source)
    raise TypeError(f"No formula rule for {layer}")


def _add_softmax(placed: Placed, name: str, source: Stage, values: Array) -> Cells:
    """The exponentials take the first column, and the probabilities stand beside them."""
    sheet, cells = placed.sheet, placed.cells.shifted(0, 1)
    style = Style(border=look.LINE, decimals=4, shrink=True)
    powers = np.exp(source.values - source.values.max())
    sheet.add(placed.cells, powers, style, exponentials(source.cells), name=f"{name} powers")
    sheet.add(
        cells,
        values,
        replace(style, decimals=1, notation="percent"),
        softmax(placed.cells),
        name=name,
    )
    return cells


def stage_shading(layer: Layer, source: Shading) -> Shading:
    """Scaling and padding leave a picture a picture."""
    if isinstance(layer, Scale) and source.white and not layer.normalises:
        return replace(source, white=source.white / layer.divisor)
    return source if isinstance(layer, Pad) else Shading(source.palette)


def add_layer(
    workbook: Workbook, network: Network, position: int, source: Stage, values: Array
) -> Stage:
    """The sheets of the layer whose output is at `position`; the input is at 0."""
    layer = network.layers[position - 1]
    names, shading = (
        _names(network, position, values.shape, source),
        stage_shading(layer, source.shading),
    )
    weights, weight_cells, bias = network.weights.get(layer.name), None, None
    if isinstance(layer, Weighted) and weights:
        weight_cells, bias = _add_weights(workbook, layer, weights, source, names)

    note = words.explanation(layer, source.name, source.values.shape, bias is not None)
    if shading.white is None and values.ndim == 3:
        note += f"\n\n{shading.palette.key}"
    headers = ("e^(score − top)", "Probability") if isinstance(layer, Softmax) else ("Value",)
    placed = place(workbook, layer.name, values, names, note, headers=headers)
    cells = placed.cells
    if isinstance(layer, Pad):
        _, height, width = source.values.shape
        inside = np.s_[:, layer.top : layer.top + height, layer.left : layer.left + width]
        add_padded(placed, values, inside, source.cells, layer.name)
    elif isinstance(layer, Softmax):
        cells = _add_softmax(placed, layer.name, source, values)
    else:
        formula = _formula(layer, source.cells, weight_cells, bias)
        block = placed.sheet.add(cells, values, placed.style, formula, name=layer.name)
        lone = weight_cells and weight_cells.shape[:2] == (1, 1)
        if isinstance(layer, Convolution) and layer.stride != (1, 1) and weight_cells and lone:
            block.to_fill = convolution_to_fill(source.cells, weight_cells, bias, layer.stride)
    look.shade(placed.sheet, cells, shading, len(values))
    return Stage(layer.name, cells, values, shading, names, layer, weights, weight_cells, bias)
