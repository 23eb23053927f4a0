"""A network's backward pass and one step of learning, as sheets after its forward pass."""

from dataclasses import replace
from math import ceil, prod

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution_learn, convolution_learn_bias
from sheetcnn.layers.dense import dense_back, dense_learn
from sheetcnn.layers.flatten import Flatten, flatten_back
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool
from sheetcnn.layers.relu import ReLU, relu_back
from sheetcnn.layers.scale import Scale, scale_back
from sheetcnn.layers.sigmoid import Sigmoid, sigmoid_back
from sheetcnn.layers.softmax import Softmax, softmax_back
from sheetcnn.layers.tanh import Tanh, tanh_back
from sheetcnn.network.checks import weight_shapes
from sheetcnn.network.layer import Weighted
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference import workings
from sheetcnn.reference.backward import backward, descend
from sheetcnn.reference.descent import gentle_rate, steepness
from sheetcnn.reference.losses import logits_index
from sheetcnn.sheets import gradients, look, loss_rules, words
from sheetcnn.sheets.forward import Scene, add_stages, add_traces
from sheetcnn.sheets.gradients import Gradient, Rule, add_gradient, gradient_style, sized
from sheetcnn.sheets.look import CAPTION, Shading
from sheetcnn.sheets.loss import add_estimate, add_loss, add_way_back, places_to_show
from sheetcnn.sheets.overview import add_overview
from sheetcnn.sheets.placing import PlacedWeights, place_weights
from sheetcnn.sheets.stages import Stage
from sheetcnn.spreadsheet.formula import Cells
from sheetcnn.spreadsheet.workbook import Workbook


def cell_count(network: Network) -> int:
    """The numbers on the forward and backward sheets together."""
    shapes = network.shapes()
    count = 2 * sum(map(prod, shapes)) + 3 * sum(map(prod, weight_shapes(network).values()))
    for layer, source, result in zip(network.layers, shapes, shapes[1:], strict=False):
        if isinstance(layer, Convolution):
            count += prod(workings.spread_shape(layer, source)) + prod(layer.weights_shape(source))
            parts = ceil(layer.kernels / gradients.MAPS_IN_A_FORMULA)
            count += parts * prod(source) * (parts > 1)
        elif isinstance(layer, Pool | GlobalPool) and layer.mode == "max":
            pool = gradients.as_pool(layer, *source[1:])
            row_tops = prod(source[:2]) * pool.output_shape(source)[2]
            count += prod(result) + row_tops * (pool.size[0] > gradients.TALLEST_PLAIN_WINDOW)
    return count


def _both_ways(source: Stage, stage: Stage, way_back: str) -> str:
    assert stage.layer
    has_bias = stage.bias_cells is not None
    way_forward = words.explanation(stage.layer, source.name, source.values.shape, has_bias)
    return f"Forward, on {stage.name}: {way_forward}\nBackward, here: {way_back}"


def _add_weights_gradient(
    workbook: Workbook,
    source: Stage,
    stage: Stage,
    gradient: Gradient,
    slopes: Weights,
    spread: Cells | None,
) -> PlacedWeights:
    layer = stage.layer
    assert isinstance(layer, Weighted)
    name = f"Grad {layer.weights_name}"
    note = _both_ways(source, stage, words.learning_explanation(layer, source.name, gradient.name))
    room = Weights(sized(slopes.values), None if slopes.bias is None else sized(slopes.bias))
    placed = place_weights(workbook, name, room, source.names, stage.names, note)
    if isinstance(layer, Convolution):
        assert spread
        formula = convolution_learn(source.cells, spread, layer.size)
        bias, bias_formula = slopes.bias, convolution_learn_bias(gradient.cells)
    else:
        assert placed.bias
        formula = dense_learn(source.cells, placed.bias)
        bias, bias_formula = gradient.values, gradient.cells
    style = gradient_style(placed.sheet, placed.cells, placed.style, slopes.values)
    placed.sheet.add(placed.cells, slopes.values, style, formula, name=name)
    look.shade(placed.sheet, placed.cells, Shading(stage.shading.palette))
    if placed.bias and bias is not None:
        style = gradient_style(placed.sheet, placed.bias, placed.bias_style, bias)
        style = replace(style, fill=look.CREAM)
        placed.sheet.add(placed.bias, bias, style, bias_formula, name=f"{name} bias")
    return placed


def _add_new_weights(
    workbook: Workbook,
    source: Stage,
    stage: Stage,
    slopes: PlacedWeights,
    before: Weights,
    new: Weights,
    rate: Cells,
) -> None:
    assert stage.weight_cells
    old = stage.weight_cells.sheet
    name = f"New {old}"
    note = f"Each weight of {old} minus the learning rate, which is on Loss, times its gradient."
    places = places_to_show(np.abs(new.values - before.values).max())
    room = Weights(sized(new.values, places), new.bias)
    placed = place_weights(workbook, name, room, source.names, stage.names, note)
    style = replace(placed.style, decimals=places, shrink=True)
    gradients.widen(placed.sheet, placed.cells, style, places + 2)
    formula = loss_rules.descend(stage.weight_cells, slopes.cells, rate)
    placed.sheet.add(placed.cells, new.values, style, formula, name=name)
    look.shade(placed.sheet, placed.cells, Shading(stage.shading.palette))
    if placed.bias and stage.bias_cells and slopes.bias:
        formula = loss_rules.descend(stage.bias_cells, slopes.bias, rate)
        style = replace(style, fill=look.CREAM)
        placed.sheet.add(placed.bias, new.bias, style, formula, name=f"{name} bias")
    elif placed.bias:
        placed.sheet.add(placed.bias, "none", replace(CAPTION, align="center"))


def _plain_rule(workbook: Workbook, source: Stage, stage: Stage, gradient: Gradient) -> Rule:
    """The way back through a layer that has no weights."""
    match layer := stage.layer:
        case Scale():
            return Rule(scale_back(gradient.cells, layer))
        case Pad():
            _, height, width = source.values.shape
            return Rule(gradient.cells[:, layer.top :, layer.left :][:, :height, :width])
        case ReLU():
            return Rule(relu_back(source.cells, gradient.cells))
        case Sigmoid():
            return Rule(sigmoid_back(stage.cells, gradient.cells))
        case Tanh():
            return Rule(tanh_back(stage.cells, gradient.cells))
        case Pool() | GlobalPool():
            pool = gradients.as_pool(layer, *source.values.shape[1:])
            return gradients.through_pool(workbook, pool, source, stage, gradient)
        case Flatten():
            return Rule(flatten_back(source.cells, gradient.cells))
        case Softmax():
            return Rule(softmax_back(stage.cells, gradient.cells))
    raise TypeError(f"No backward rule for {layer}")


def backward_workbook(scene: Scene, target: Array, rate: float | None = None) -> Workbook:
    """It opens on Loss. The network must end in a vector, with a target for each number."""
    workbook, network = Workbook(), scene.network
    stages = add_stages(workbook, scene)
    add_overview(workbook, network, stages)
    add_traces(workbook, stages)
    values = workings.forward_with_ties(network, scene.pixels)
    stages = [replace(stage, values=each) for stage, each in zip(stages, values, strict=True)]
    found = backward(network, values, target)
    if rate is None:
        rate = gentle_rate(network, scene.pixels, target, found)
    fall = rate * steepness(found)
    loss = add_loss(workbook, stages, target, rate, found.loss, fall)
    workbook.open_on(loss.sheet)

    def add(position: int, note: str, rule: Rule) -> Gradient:
        stage, slopes = stages[position], np.asarray(found.values[position])
        note = f"The gradient at each number of {stage.name}.\n{note}"
        return add_gradient(workbook, f"Grad {stage.name}", stage, slopes, note, rule)

    top, last = logits_index(network), stages[-1]
    joined = "Loss" if last is stages[top] else f"{last.name}, Loss"
    note = f"Backward through {joined}: each number of {last.name} minus its target."
    gradient = add(top, note, Rule(loss_rules.loss_back(last.cells, loss.target)))
    way_back = [[joined, "Compare with the target.", "Output minus target.", gradient.name]]
    learners = []
    for position in range(top, 0, -1):
        source, stage, layer = stages[position - 1], stages[position], network.layers[position - 1]
        if isinstance(layer, Weighted):
            slopes = found.weights[layer.name]
            if isinstance(layer, Convolution):
                spread, core = gradients.add_spread(workbook, layer, source, stage, gradient)
                placed = _add_weights_gradient(workbook, source, stage, gradient, slopes, core)
                rule = gradients.through_convolution(
                    workbook, layer, source, stage, gradient, spread
                )
            else:
                placed = _add_weights_gradient(workbook, source, stage, gradient, slopes, None)
                assert stage.weight_cells and placed.bias
                rule = Rule(dense_back(stage.weight_cells, placed.bias))
            learners.append((source, stage, placed))
            learn = "Each weight's input × the gradient it led to."
            way_back.append([layer.weights_name, "Multiply each input.", learn, placed.sheet.name])
        else:
            rule = _plain_rule(workbook, source, stage, gradient)
        back = words.backward_explanation(layer, source.name, gradient.name)
        gradient = add(position - 1, _both_ways(source, stage, back), rule)
        way_back.append(
            [layer.name, words.summary(layer), words.backward_summary(layer), gradient.name]
        )
    add_way_back(loss.sheet, way_back)

    stepped = descend(network, found, rate).weights
    for source, stage, placed in reversed(learners):
        before, new = network.weights[stage.name], stepped[stage.name]
        _add_new_weights(workbook, source, stage, placed, before, new, loss.rate)
    if learners:
        grads = [placed.cells for _, _, placed in learners]
        grads += [placed.bias for _, stage, placed in learners if stage.bias_cells and placed.bias]
        add_estimate(loss, grads, found.loss - fall)
    return workbook
