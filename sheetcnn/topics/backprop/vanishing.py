"""A gradient's way back through ten sigmoid layers, beside its way through ten ReLU layers."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.layers.sigmoid import Sigmoid, sigmoid, sigmoid_back
from sheetcnn.reference.descent import chain
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import HEADER, Palette
from sheetcnn.spreadsheet.workbook import Allowed, Block, Chart, Series, Workbook
from sheetcnn.topics.panel import NUMBER, ORANGE, Panel, fixed

DEPTH = 10
_TOP, _FACTORS = 7, 6
_POSITIVE = Allowed(0.1, 4)  # a logarithmic chart cannot show a gradient of 0


def add_vanishing(
    workbook: Workbook, numbers: Mapping[str, Array], palette: Palette, starter: bool
) -> None:
    panel = Panel(workbook.add_sheet("Vanishing", 6.5, gridlines=False), numbers, palette)
    sheet = panel.sheet
    sheet.widths |= {0: 26, 1: 20, 2: 28, 3: 20, 4: 28, 5: 4, 6: 20, 7: 20, 8: 4}
    note = (
        "Ten layers of one neuron each. Read the outputs down, and the gradients up from the 1 at "
        "the bottom."
    )
    if not starter:
        note += (
            " Each layer multiplies the gradient by its weight and by its slope. A sigmoid's slope "
            "is at most 0.25; ReLU's is 1 for any positive number."
        )
    heading(sheet, "Vanishing gradients", note, 300)
    panel.say(2, 0, ["Input", "Every weight"])
    start = panel.control("Deep input", 2, 1, _POSITIVE)
    weight = panel.control("Deep weight", 3, 1, _POSITIVE)
    panel.say(_TOP - 1, 0, [["Layer", "Output", "Gradient", "Output", "Gradient"]], HEADER)
    depths = panel.say(_TOP, 0, np.arange(DEPTH + 1), NUMBER)
    panel.say(_TOP - 2, _FACTORS, "Gradient ÷ the one below", HEADER, 2)

    curves: list[Series] = []
    for left, layer in ((1, Sigmoid("Sigmoid")), (3, ReLU("ReLU"))):
        assert isinstance(layer, Sigmoid | ReLU)
        given = (float(numbers[name]) for name in ("Deep input", "Deep weight"))
        values, gradients = chain(layer, next(given), next(given), DEPTH)
        y = sheet.at(_TOP, left, values.shape)
        back, scores = y.shifted(0, 1), weight * y[:-1]
        if isinstance(layer, Sigmoid):
            result, passed = sigmoid(scores), sigmoid_back(y[1:], back[1:])
        else:
            result, passed = relu(scores), relu_back(scores, back[1:])
        sheet.add(y[0], values[0], fixed(3), start)
        sheet.add(y[1:], values[1:], fixed(3), result, name=f"{layer.name} outputs")
        style = replace(fixed(9), align="right")
        name = f"{layer.name} gradients"
        sheet.add(back[:-1], gradients[:-1], style, passed * weight, name=name)
        sheet.add(back[-1], 1, style)
        column = _FACTORS + len(curves)
        panel.say(_TOP - 1, column, layer.name, HEADER)
        factors, divided = gradients[:-1] / gradients[1:], back[:-1] / back[1:]
        panel.work(f"{layer.name} factors", _TOP, column, factors, divided, fixed(3))
        title = panel.say(_TOP - 2, left, layer.name, HEADER, 2)
        curves.append(Series(title, depths, Block(back, gradients, style), look.BLUE))
    series = replace(curves[0], colour=ORANGE, line="dashed"), curves[1]
    titles = "The gradient at each layer", "Layer (0 is the input)", "Gradient (×10 at each line)"
    sheet.charts.append(Chart(*titles, series, (2, _FACTORS + 3), (17, 21), logarithmic=True))
