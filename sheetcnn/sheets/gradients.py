"""Sheets of gradients, and the working that pooling and convolution need on the way back."""

from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution_back
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pool import (
    Pool,
    average_pool_back,
    max_pool_back,
    pool,
    winner,
    winner_by_rows,
)
from sheetcnn.network.model import Weights
from sheetcnn.reference import workings
from sheetcnn.reference.layers import input_gradient
from sheetcnn.sheets import look, words
from sheetcnn.sheets.look import Shading
from sheetcnn.sheets.placing import Placed, add_padded, place, place_weights
from sheetcnn.sheets.stages import Stage
from sheetcnn.spreadsheet.dialects import address
from sheetcnn.spreadsheet.formula import Cells, Formula, Range, total
from sheetcnn.spreadsheet.workbook import Sheet, Style, Workbook

TALLEST_PLAIN_WINDOW = 4  # taller ones find their winner by rows, to keep the formula short
MAPS_IN_A_FORMULA = 64  # so many SUMPRODUCTs fit Excel's longest formula
_MM_PER_POINT = 0.21  # the width of a digit
_ROWS_OF_A_SMALL_MAP = 15  # a larger one fits the screen only with its forward sheet's decimals
# Cells are sized for a negative number of 4, 5 or more characters, as edits change every sign.
_STAND_INS, _WIDEST = {4: -0.333, 5: -0.0333}, -0.00123


@dataclass(frozen=True, eq=False)
class Gradient:
    name: str
    cells: Cells
    values: Array


@dataclass(frozen=True, eq=False)
class Rule:
    """A formula, and the cells that it is for. The others are 0."""

    formula: Formula
    inside: tuple[slice | Array, ...] = (slice(None),)


def _decimals(values: Array) -> int | None:
    places = look.decimals_for(values)
    has_room = values.ndim != 3 or values.shape[1] <= _ROWS_OF_A_SMALL_MAP
    return places and min(4, places + has_room)


def sized(values: Array, places: int | None = None) -> Array:
    """What to make room for, in place of these gradients or of numbers with so many decimals."""
    if not look.decimals_for(values):
        return values
    shown = f"{np.abs(values).max():.{places or _decimals(values)}f}"
    return np.full(values.shape, _STAND_INS.get(len(shown), _WIDEST))


def widen(sheet: Sheet, cells: Cells, style: Style, characters: int) -> None:
    """Make these cells' columns wide enough for so many characters."""
    needed = round(characters * style.size * _MM_PER_POINT + 2, 1)
    for column in np.unique(cells.columns).tolist():
        sheet.widths[column] = max(needed, sheet.widths.get(column, sheet.side))


def gradient_style(sheet: Sheet, cells: Cells, style: Style, values: Array) -> Style:
    """Tiny or huge gradients get wider columns and as many digits as fit, so that 0 stays 0."""
    most = np.abs(values).max()
    if 0 < most < 0.003 or most >= 1e5:
        widen(sheet, cells, style, len("-1.23E-05"))
        return replace(style, decimals=None, shrink=False)
    return replace(style, decimals=_decimals(values), shrink=True)


def add_gradient(
    workbook: Workbook, name: str, stage: Stage, values: Array, note: str, rule: Rule
) -> Gradient:
    """A sheet of gradients whose maps or numbers are named as those of `stage`."""
    placed = place(workbook, name, sized(values), stage.names, note, headers=("Gradient",))
    placed = replace(placed, style=gradient_style(placed.sheet, placed.cells, placed.style, values))
    add_padded(placed, values, rule.inside, rule.formula, name)
    look.shade(placed.sheet, placed.cells, Shading(stage.shading.palette))
    return Gradient(name, placed.cells, values)


def addresses(cells: Cells) -> Array:
    places = cells.places()
    return np.array([address(*place) for place in places]).reshape(cells.shape)


def as_pool(layer: Pool | GlobalPool, height: int, width: int) -> Pool:
    """A global pool is a pool whose one window is the whole map."""
    if isinstance(layer, Pool):
        return layer
    return Pool(layer.name, layer.mode, (height, width), (height, width))


def _add_winners(workbook: Workbook, layer: Pool, source: Stage, stage: Stage) -> Cells:
    shape = layer.output_shape(source.values.shape)
    result = stage.cells.reshape(*shape)
    if layer.size[0] <= TALLEST_PLAIN_WINDOW:
        formula = winner(source.cells, result, layer.size, layer.stride)
    else:
        name, values = f"Rows {layer.name}", workings.row_tops(layer, source.values)
        note = f"The largest number in each row of each block of {source.name}."
        tops = place(workbook, name, values, source.names, note)
        each_row = pool(source.cells, "max", (1, layer.size[1]), (1, layer.stride[1]))
        tops.sheet.add(tops.cells, values, tops.style, each_row, name=name)
        formula = winner_by_rows(source.cells, tops.cells, result, layer.size, layer.stride)
    name = f"Winners {layer.name}"
    note = f"Which cell of {source.name} gave each number of {layer.name}. {words.TIES}"
    room = np.full(stage.values.shape, 1000)  # about as wide as an address
    placed = place(workbook, name, room, stage.names, note, spare=0, headers=("Winner",))
    won = addresses(source.cells[workings.winners(source.values, layer.size, layer.stride)])
    return placed.sheet.add(
        placed.cells.reshape(*shape), won, replace(placed.style, shrink=True), formula, name=name
    ).cells


def covering(length: int, size: int, stride: int) -> tuple[Array, Array, Array]:
    """Along one side: the cells that lie in any window, and the first and last window of each."""
    cells = np.arange(length)
    first = np.maximum(0, -((size - 1 - cells) // stride))
    last = np.minimum(cells // stride, (length - size) // stride)
    used = first <= last
    return cells[used], first[used], last[used]


def pool_rule(source: Cells, layer: Pool, gradient: Cells, winners: Cells | None) -> Rule:
    (rows, top, bottom), (columns, left, right) = map(
        covering, source.shape[1:], layer.size, layer.stride
    )

    def windows(cells: Cells) -> Cells | Range:
        first, last = cells[:, top[:, None], left], cells[:, bottom[:, None], right]
        return Range(first, last) if words.overlaps(layer) else first

    inside = (slice(None), rows[:, None], columns)
    if winners is None:
        return Rule(average_pool_back(windows(gradient), layer.size), inside)
    own = addresses(source[inside])
    return Rule(max_pool_back(own, windows(winners), windows(gradient)), inside)


def through_pool(
    workbook: Workbook, layer: Pool, source: Stage, stage: Stage, gradient: Gradient
) -> Rule:
    winners = _add_winners(workbook, layer, source, stage) if layer.mode == "max" else None
    maps = gradient.cells.reshape(*layer.output_shape(source.values.shape))
    return pool_rule(source.cells, layer, maps, winners)


def add_spread(
    workbook: Workbook, layer: Convolution, source: Stage, stage: Stage, gradient: Gradient
) -> tuple[Cells, Cells]:
    """The padded sheet, and the part of it from the first gradient to the last."""
    values, inside = workings.spread(layer, source.values.shape, gradient.values)
    apart = " Its numbers stand as far apart as the kernel moved." * (layer.stride != (1, 1))
    note = (
        f"{gradient.name} with a border of zeros, so that the flipped kernel can reach every "
        f"cell of {source.name}.{apart}"
    )
    name, rule = f"Spread {layer.name}", Rule(gradient.cells, inside)
    cells = add_gradient(workbook, name, stage, values, note, rule).cells
    return cells, cells[tuple(slice(part.start, part.stop) for part in inside)]


def _add_flipped(workbook: Workbook, layer: Convolution, stage: Stage) -> Cells:
    assert stage.weights and stage.weight_cells
    name, values = f"Flipped {layer.weights_name}", stage.weights.values[..., ::-1, ::-1]
    note = f"{layer.weights_name} turned half round: the last weight comes first."
    inputs = [f"Map {n + 1}" for n in range(values.shape[1])]
    placed: Placed = place_weights(workbook, name, Weights(values), inputs, stage.names, note)
    placed.sheet.add(
        placed.cells, values, placed.style, stage.weight_cells[..., ::-1, ::-1], name=name
    )
    look.shade(placed.sheet, placed.cells, Shading(stage.shading.palette))
    return placed.cells.transpose(1, 0, 2, 3)


def through_convolution(
    workbook: Workbook,
    layer: Convolution,
    source: Stage,
    stage: Stage,
    gradient: Gradient,
    spread: Cells,
) -> Rule:
    flipped = _add_flipped(workbook, layer, stage)
    if layer.kernels <= MAPS_IN_A_FORMULA:
        return Rule(convolution_back(spread, flipped))
    assert stage.weights
    parts = []
    for number, first in enumerate(range(0, layer.kernels, MAPS_IN_A_FORMULA), 1):
        some = slice(first, first + MAPS_IN_A_FORMULA)
        dy, weights = gradient.values[None, some], Weights(stage.weights.values[some])
        values = input_gradient(layer, source.values[None], dy, dy, weights)[0]
        note = (
            f"The part of the gradient at {source.name} that comes from kernels {first + 1} to "
            f"{first + len(weights.values)}. One formula for them all would be too long."
        )
        rule = Rule(convolution_back(spread[some], flipped[:, some]))
        name = f"Part {number} {layer.name}"
        parts.append(add_gradient(workbook, name, source, values, note, rule).cells)
    return Rule(total(parts))
