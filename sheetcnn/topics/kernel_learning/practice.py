"""One kernel's step on one picture, which shows why a kernel comes to look like what it finds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution, convolution_learn
from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference.backward import backward_batch, descend
from sheetcnn.reference.forward import forward_batch
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import SUM
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.topics.kernel_learning.steps import SIDE, SIZE
from sheetcnn.topics.panel import NUMBER, RULE, Panel, fixed

_LAYERS = (Convolution("Output", "Kernel", 1, SIZE), ReLU("ReLU"))
_UPPER, _LOWER = 3, 11


def _minus_the_total(result: Array, _: Array) -> tuple[float, Array]:
    return -float(result.sum()), np.full_like(result, -1)


def add_practice(workbook: Workbook, numbers: Mapping[str, Array], palette: Palette) -> None:
    panel = Panel(workbook.add_sheet("Practice", 9, gridlines=False), numbers, palette)
    sheet = panel.sheet
    sheet.widths |= dict.fromkeys(range(24), 12.0)
    note = (
        "This kernel ought to give larger numbers for this picture. Suppose that the loss falls by "
        "1 whenever the total of ReLU rises by 1. Then each cell of ReLU has the gradient −1."
    )
    heading(sheet, "One kernel, one picture, one step", note, 260)
    panel.say(2, 0, "Learning rate", look.LABEL, 2)
    rate = panel.control("Rate", 2, 2, RATES)
    sheet.heights |= {2: 7, _UPPER + 1: 8, _LOWER - 1: 3.5, _LOWER + 1: 8}

    weights = {"Output": Weights(numbers["Kernel"].reshape(1, 1, *SIZE))}
    network = Network("practice", (1, SIDE, SIDE), _LAYERS, weights)
    values = forward_batch(network, numbers["Picture"].reshape(1, 1, SIDE, SIDE))
    found = backward_batch(network, values, values[-1], _minus_the_total)
    stepped = descend(network, found, float(numbers["Rate"]))
    after = forward_batch(stepped, values[0])

    def corner(top: int, left: int, name: str, rule: str) -> tuple[int, int]:
        panel.say(top, left, name, across=4)
        panel.say(top + 1, left, rule, RULE, 3)
        return top + 2, left

    def add(top: int, left: int, name: str, rule: str, values: Array, formula: Formula) -> Cells:
        place, style = corner(top, left, name, rule), fixed(2) if "New" in name else NUMBER
        return panel.coloured(panel.work(name, *place, values, formula, style))

    picture = sheet.at(*corner(_UPPER, 0, "Picture", ""), (1, SIDE, SIDE))
    kernel = sheet.at(*corner(_UPPER, 6, "Kernel", ""), (1, 1, *SIZE))
    panel.black_and_white("Picture", picture, digits=True)
    panel.coloured(panel.given("Kernel", kernel).cells)
    slid = convolution(picture, kernel, None, (1, 1))
    output = add(_UPPER, 10, "Output", "Each window × the kernel, added up", values[1][0], slid)
    active = add(_UPPER, 14, "ReLU", "Negatives become 0", values[2][0], relu(output))

    rule, passed = "−1 where Output is above 0, and 0 elsewhere", relu_back(output, -1)
    gradient = add(_LOWER, 10, "Grad Output", rule, np.asarray(found.values[1])[0], passed)
    rule, met = (
        "Each window × Grad Output, added up",
        convolution_learn(picture, gradient, SIZE),
    )
    slope = add(_LOWER, 6, "Grad Kernel", rule, found.weights["Output"].values, met)
    rule, moved = "Kernel − rate × Grad Kernel", loss_rules.descend(kernel, slope, rate)
    new = add(_LOWER, 0, "New Kernel", rule, stepped.weights["Output"].values, moved)
    again = relu(convolution(picture, new, None, (1, 1)))
    fired = add(_LOWER, 14, "New ReLU", "The same, with New Kernel", after[2][0], again)
    style = replace(look.RESULT, fill=look.GOLD, decimals=1)
    for top, name, cells, batch in (
        (_UPPER, "Total", active, values),
        (_LOWER, "New total", fired, after),
    ):
        place = corner(top, 18, name, "How strongly it fires")
        panel.work(name, *place, batch[2].sum(), SUM(cells.span(0, 1, 2)), style)
