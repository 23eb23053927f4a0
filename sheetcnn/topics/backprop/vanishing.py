"""The sheet Vanishing: the gradients through ten sigmoid layers, and through ten ReLU layers."""

from dataclasses import replace

import numpy as np

from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.layers.sigmoid import Sigmoid, plain_sigmoid, sigmoid, sigmoid_back
from sheetcnn.reference.descent import chain
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import heading, text
from sheetcnn.sheets.look import HEADER, Palette
from sheetcnn.spreadsheet.workbook import Allowed, Block, Chart, Series, Workbook
from sheetcnn.topics.panel import NUMBER, ORANGE, Panel, with_decimals
from sheetcnn.topics.topic import Numbers

DEPTH = 10
_TOP, _FACTORS = 7, 6
_POSITIVE = Allowed(0.1, 4)  # a logarithmic chart cannot show a gradient of 0


def add_vanishing(
    workbook: Workbook, numbers: Numbers, palette: Palette, starter: bool, derive: bool
) -> None:
    panel = Panel(workbook, "Vanishing", 6.5, "backprop.vanishing", numbers, palette)
    sheet = panel.sheet
    sheet.widths |= {0: 26, 1: 20, 2: 28, 3: 20, 4: 28, 5: 4, 6: 20, 7: 20, 8: 4}
    note = panel.words("note")
    if not starter:
        note += " " + panel.words("explanation")
    heading(sheet, panel.words("title"), note, 300)
    panel.label(2, 0, "controls")
    start = panel.control("Deep input", 2, 1, _POSITIVE)
    weight = panel.control("Deep weight", 3, 1, _POSITIVE)
    panel.column_heads(_TOP - 1, 0, "heads")
    depths = text(sheet, _TOP, 0, np.arange(DEPTH + 1), NUMBER)
    panel.label(_TOP - 2, _FACTORS, "factors", HEADER, 2)

    curves: list[Series] = []
    for left, layer in ((1, Sigmoid("Sigmoid")), (3, ReLU("ReLU"))):
        assert isinstance(layer, Sigmoid | ReLU)
        given = (float(numbers[name]) for name in ("Deep input", "Deep weight"))
        values, gradients = chain(layer, next(given), next(given), DEPTH)
        y = sheet.at(_TOP, left, values.shape)
        back, scores = y.shifted(0, 1), weight * y[:-1]
        if isinstance(layer, Sigmoid):
            # Every score here is positive, so the plain formula cannot overflow.
            result = plain_sigmoid(scores) if derive else sigmoid(scores)
            passed = sigmoid_back(y[1:], back[1:])
        else:
            result, passed = relu(scores), relu_back(scores, back[1:])
        sheet.add(y[0], values[0], with_decimals(3), start)
        sheet.add(y[1:], values[1:], with_decimals(3), result, name=f"{layer.name} outputs")
        style = replace(with_decimals(9), align="right")
        name = f"{layer.name} gradients"
        sheet.add(back[:-1], gradients[:-1], style, passed * weight, name=name)
        sheet.add(back[-1], 1, style)
        column = _FACTORS + len(curves)
        panel.label(_TOP - 1, column, layer.name.lower(), HEADER)
        factors, divided = gradients[:-1] / gradients[1:], back[:-1] / back[1:]
        panel.calculated(f"{layer.name} factors", _TOP, column, factors, divided, with_decimals(3))
        title = panel.label(_TOP - 2, left, layer.name.lower(), HEADER, 2)
        curves.append(Series(title, depths, Block(back, gradients, style), look.BLUE))
    series = replace(curves[0], colour=ORANGE, line="dashed"), curves[1]
    titles = panel.chart_titles("chart")
    sheet.charts.append(Chart(*titles, series, (2, _FACTORS + 3), (17, 21), logarithmic=True))
