"""One kernel's step on one picture, which shows why a kernel comes to look like what it finds."""

from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution, convolution_learn
from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference.backward import backward_batch, descend
from sheetcnn.reference.forward import forward_batch
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.look import Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import SUM
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.topics.kernel_learning.steps import SIDE, SIZE
from sheetcnn.topics.panel import NUMBER, Panel, with_decimals
from sheetcnn.topics.topic import Numbers
from sheetcnn.words import entry

_LAYERS = (Convolution("Output", "Kernel", 1, SIZE), ReLU("ReLU"))
_UPPER, _LOWER = 3, 11  # the rows of the captions
_CAPTION_COLUMNS = (4, 3)


def _minus_the_total(result: Array, _: Array) -> tuple[float, Array]:
    return -float(result.sum()), np.full_like(result, -1)


def add_practice(workbook: Workbook, numbers: Numbers, palette: Palette, derive: bool) -> None:
    panel = Panel(workbook, "Practice", 9, "kernel_learning.practice", numbers, palette)
    if derive:
        panel.rules = entry("kernel_learning.practice.symbols")
    sheet = panel.sheet
    sheet.widths |= dict.fromkeys(range(24), 12.0)
    panel.heading(260)
    panel.label(2, 0, "rate", look.LABEL, 2)
    rate = panel.control("Rate", 2, 2, RATES)
    sheet.heights |= {2: 7, _UPPER + 1: 8, _LOWER - 1: 3.5, _LOWER + 1: 8}

    weights = {"Output": Weights(numbers["Kernel"].reshape(1, 1, *SIZE))}
    network = Network("practice", (1, SIDE, SIDE), _LAYERS, weights)
    values = forward_batch(network, numbers["Picture"].reshape(1, 1, SIDE, SIDE))
    found = backward_batch(network, values, values[-1], _minus_the_total)
    stepped = descend(network, found, float(numbers["Rate"]))
    after = forward_batch(stepped, values[0])

    def add(top: int, left: int, name: str, values: Array, formula: Formula) -> Cells:
        place = panel.caption(name, top, left, _CAPTION_COLUMNS)
        style = with_decimals(2) if "New" in name else NUMBER
        return panel.coloured(panel.calculated(name, *place, values, formula, style))

    picture = sheet.at(*panel.caption("Picture", _UPPER, 0, _CAPTION_COLUMNS), (1, SIDE, SIDE))
    kernel = sheet.at(*panel.caption("Kernel", _UPPER, 6, _CAPTION_COLUMNS), (1, 1, *SIZE))
    panel.black_and_white("Picture", picture, digits=True)
    panel.coloured(panel.given("Kernel", kernel).cells)
    output = add(_UPPER, 10, "Output", values[1][0], convolution(picture, kernel, None, (1, 1)))
    active = add(_UPPER, 14, "ReLU", values[2][0], relu(output))

    gradient = add(_LOWER, 10, "Grad Output", np.asarray(found.values[1])[0], relu_back(output, -1))
    formula = convolution_learn(picture, gradient, SIZE)
    slope = add(_LOWER, 6, "Grad Kernel", found.weights["Output"].values, formula)
    moved = loss_rules.descend(kernel, slope, rate)
    new = add(_LOWER, 0, "New Kernel", stepped.weights["Output"].values, moved)
    again = relu(convolution(picture, new, None, (1, 1)))
    fired = add(_LOWER, 14, "New ReLU", after[2][0], again)
    style = replace(look.RESULT, fill=look.GOLD, decimals=1)
    for top, name, cells, batch in (
        (_UPPER, "Total", active, values),
        (_LOWER, "New total", fired, after),
    ):
        place = panel.caption(name, top, 18, _CAPTION_COLUMNS)
        panel.calculated(name, *place, batch[2].sum(), SUM(cells.span(0, 1, 2)), style)
