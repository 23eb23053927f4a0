"""One step of gradient descent, and one log loss, small enough for pupils to write."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.sigmoid import sigmoid
from sheetcnn.reference.descent import run_descent
from sheetcnn.reference.forward import forward_batch
from sheetcnn.reference.losses import log_loss
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import HEADER, Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells
from sheetcnn.spreadsheet.functions import COUNT, LN, SUM, SUMPRODUCT, SUMSQ
from sheetcnn.spreadsheet.workbook import Allowed, Workbook
from sheetcnn.topics.panel import NUMBER, Panel, first_true, fixed
from sheetcnn.topics.regression.fitting import LINE, LOGISTIC

UNFINISHED = "New loss means nothing until the errors, gradients and new w and b are filled in."
_TABLE = 7
_MILD = Allowed(-4, 4)  # so that no chance rounds to 0 or 1


def _panel(workbook: Workbook, name: str, numbers: Mapping[str, Array], palette: Palette) -> Panel:
    panel = Panel(workbook.add_sheet(name, 7, gridlines=False), numbers, palette)
    panel.sheet.widths |= dict.fromkeys(range(8), 28.0)
    return panel


def add_one_step(workbook: Workbook, numbers: Mapping[str, Array], palette: Palette) -> None:
    panel = _panel(workbook, "Step", numbers, palette)
    sheet = panel.sheet
    note = (
        "Error = prediction − y. The loss is half the total of the errors squared. The gradient "
        "of w is the total of error × x, and the gradient of b is the total of the errors. "
        "New = now − learning rate × gradient."
    )
    heading(sheet, "One step of gradient descent", note, 196)
    inputs, targets = (numbers[name].reshape(-1, 1) for name in ("Step x", "Step y"))
    start = numbers["Step weights"].ravel()
    run = run_descent(LINE.network(*start), inputs, targets, float(numbers["Step rate"]), 1)
    slopes, weights, count = run.slopes["Score"], run.weights["Score"], len(inputs)
    assert slopes.bias is not None and weights.bias is not None

    panel.say(2, 0, [["", "Now", "Gradient", "New"]], HEADER)
    panel.say(3, 0, ["w", "b"], HEADER)
    now = panel.given("Step weights", sheet.at(3, 1, (2,))).cells
    panel.say(2, 5, "Learning rate", HEADER)
    rate = panel.control("Step rate", 3, 5, RATES)

    panel.say(_TABLE - 1, 0, [["x", "y", "Prediction", "Error"]], HEADER)
    panel.say(_TABLE - 1, 5, [["New prediction", "New error"]], HEADER)
    x = panel.given("Step x", sheet.at(_TABLE, 0, (count,))).cells
    y = panel.given("Step y", x.shifted(0, 1)).cells

    def try_out(step: int, left: int, w: Cells, b: Cells, names: list[str]) -> Cells:
        line, errors = w.fixed() * x + b.fixed(), run.gradients[1][step, :, 0]
        style = fixed(2) if step else NUMBER
        result = panel.work(names[0], _TABLE, left, run.values[1][step, :, 0], line, style)
        wrong_by = loss_rules.loss_back(result, y)
        error = panel.work(names[1], _TABLE, left + 1, errors, wrong_by, style)
        panel.say(_TABLE + count + 1, left, names[2], HEADER)
        loss, style = SUMSQ(error.span(0)) / 2, replace(look.RESULT, decimals=3)
        panel.work(names[2], _TABLE + count + 1, left + 1, run.losses[step], loss, style)
        return error

    error = try_out(0, 2, now[0], now[1], ["Prediction", "Error", "Loss"])
    of_w = SUMPRODUCT(error.span(0), x.span(0))
    panel.work("Gradient of w", 3, 2, slopes.values[0, 0, 0], of_w)
    panel.work("Gradient of b", 4, 2, slopes.bias[0, 0], SUM(error.span(0)))
    moved = loss_rules.descend(now, now.shifted(0, 1), rate)
    stepped = [weights.values[1, 0, 0], weights.bias[1, 0]]
    new = panel.work("New weights", 3, 3, stepped, moved, fixed(2))
    try_out(1, 5, new[0], new[1], ["New prediction", "New error", "New loss"])
    waiting = COUNT(error.span(0), now.shifted(0, 1).span(0), new.span(0)) < count + 4
    panel.remark(_TABLE + count + 3, 0, first_true([(waiting, False, UNFINISHED)], ""), 7)


def add_log_loss(workbook: Workbook, numbers: Mapping[str, Array], palette: Palette) -> None:
    panel = _panel(workbook, "Chance", numbers, palette)
    sheet = panel.sheet
    note = (
        "The sigmoid turns the score w × x + b into the chance of yes. The log loss is −ln(chance) "
        "where y is 1, and −ln(1 − chance) where y is 0."
    )
    heading(sheet, "Chances and the log loss", note, 196)
    inputs, targets = (numbers[name].reshape(-1, 1) for name in ("Chance x", "Chance y"))
    _, scores, chances = forward_batch(LOGISTIC.network(*numbers["Chance weights"].ravel()), inputs)
    losses = np.array([log_loss(*point)[0] for point in zip(scores, targets, strict=True)])

    panel.say(3, 0, ["w", "b"], HEADER)
    now = panel.given("Chance weights", sheet.at(3, 1, (2,)), _MILD).cells.fixed()
    panel.say(_TABLE - 1, 0, [["x", "y", "Score", "Chance", "Log loss"]], HEADER)
    x = panel.given("Chance x", sheet.at(_TABLE, 0, (len(inputs),)), _MILD).cells
    y = panel.given("Chance y", x.shifted(0, 1), Allowed(0, 1, whole=True)).cells
    score = panel.work("Score", _TABLE, 2, scores[:, 0], now[0] * x + now[1])
    chance = panel.work("Chances", _TABLE, 3, chances[:, 0], sigmoid(score), fixed(2))
    loss = loss_rules.log_loss(LN(chance), LN(1 - chance), y)
    each = panel.work("Log loss", _TABLE, 4, losses, loss, fixed(2))
    panel.say(_TABLE + len(inputs) + 1, 3, "Total", HEADER)
    panel.work("Total", _TABLE + len(inputs) + 1, 4, losses.sum(), SUM(each.span(0)), fixed(2))
