"""One step of gradient descent, and one log loss, small enough for pupils to write."""

from dataclasses import replace

from sheetcnn.layers.sigmoid import plain_sigmoid, sigmoid
from sheetcnn.reference.descent import run_descent
from sheetcnn.reference.forward import forward_batch
from sheetcnn.reference.workings import log_losses
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import HEADER, Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells
from sheetcnn.spreadsheet.functions import COUNT, LN, SUM, SUMPRODUCT, SUMSQ
from sheetcnn.spreadsheet.workbook import Allowed, Workbook
from sheetcnn.topics.panel import NUMBER, Panel, with_decimals
from sheetcnn.topics.regression.fitting import LINE, LOGISTIC
from sheetcnn.topics.topic import Numbers

_TABLE = 7
_MILD = Allowed(-4, 4)  # so that no chance rounds to 0 or 1


def _panel(
    workbook: Workbook, name: str, id: str, numbers: Numbers, palette: Palette, rules: bool
) -> Panel:
    panel = Panel(workbook, name, 7, f"regression.{id}", numbers, palette)
    panel.sheet.widths |= dict.fromkeys(range(8), 28.0)
    note = panel.words("note" if rules else "note_without_rules")
    heading(panel.sheet, panel.words("title"), note, 196)
    return panel


def add_one_step(workbook: Workbook, numbers: Numbers, palette: Palette, rules: bool) -> None:
    """With `rules`, the sheet's note states what pupils could otherwise derive."""
    panel = _panel(workbook, "Step", "one_step", numbers, palette, rules)
    sheet = panel.sheet
    inputs, targets = (numbers[name].reshape(-1, 1) for name in ("Step x", "Step y"))
    start = numbers["Step weights"].ravel()
    run = run_descent(LINE.network(*start), inputs, targets, float(numbers["Step rate"]), 1)
    slopes, weights, count = run.slopes["Score"], run.weights["Score"], len(inputs)
    assert slopes.bias is not None and weights.bias is not None

    panel.column_heads(2, 0, "weight_heads")
    panel.label(3, 0, "weights", HEADER)
    now = panel.given("Step weights", sheet.at(3, 1, (2,))).cells
    panel.label(2, 5, "rate", HEADER)
    rate = panel.control("Step rate", 3, 5, RATES)

    panel.column_heads(_TABLE - 1, 0, "heads")
    panel.column_heads(_TABLE - 1, 5, "new_heads")
    x = panel.given("Step x", sheet.at(_TABLE, 0, (count,))).cells
    y = panel.given("Step y", x.shifted(0, 1)).cells

    def add_errors(step: int, left: int, w: Cells, b: Cells, names: list[str]) -> Cells:
        line, errors = w.fixed() * x + b.fixed(), run.gradients[1][step, :, 0]
        style = with_decimals(2) if step else NUMBER
        result = panel.calculated(names[0], _TABLE, left, run.values[1][step, :, 0], line, style)
        wrong_by = loss_rules.loss_back(result, y)
        error = panel.calculated(names[1], _TABLE, left + 1, errors, wrong_by, style)
        panel.label(_TABLE + count + 1, left, "new_loss" if step else "loss", HEADER)
        loss, style = SUMSQ(error.span(0)) / 2, replace(look.RESULT, decimals=3)
        panel.calculated(names[2], _TABLE + count + 1, left + 1, run.losses[step], loss, style)
        return error

    error = add_errors(0, 2, now[0], now[1], ["Prediction", "Error", "Loss"])
    of_w = SUMPRODUCT(error.span(0), x.span(0))
    panel.calculated("Gradient of w", 3, 2, slopes.values[0, 0, 0], of_w)
    panel.calculated("Gradient of b", 4, 2, slopes.bias[0, 0], SUM(error.span(0)))
    moved = loss_rules.descend(now, now.shifted(0, 1), rate)
    stepped = [weights.values[1, 0, 0], weights.bias[1, 0]]
    new = panel.calculated("New weights", 3, 3, stepped, moved, with_decimals(2))
    add_errors(1, 5, new[0], new[1], ["New prediction", "New error", "New loss"])
    waiting = COUNT(error.span(0), now.shifted(0, 1).span(0), new.span(0)) < count + 4
    panel.remark(_TABLE + count + 3, 0, [(waiting, False, panel.words("unfinished"))], across=7)


def add_log_loss(
    workbook: Workbook, numbers: Numbers, palette: Palette, rules: bool, guarded: bool
) -> None:
    panel = _panel(workbook, "Chance", "log_loss", numbers, palette, rules)
    sheet = panel.sheet
    inputs, targets = (numbers[name].reshape(-1, 1) for name in ("Chance x", "Chance y"))
    _, scores, chances = forward_batch(LOGISTIC.network(*numbers["Chance weights"].ravel()), inputs)
    losses = log_losses(scores, targets)[:, 0]

    # With the weights where Step has them, Score could be pasted in as Step's Prediction.
    top = 3 if rules else 2
    panel.label(top, 0, "weights", HEADER)
    now = panel.given("Chance weights", sheet.at(top, 1, (2,)), _MILD).cells.fixed()
    panel.column_heads(_TABLE - 1, 0, "heads")
    x = panel.given("Chance x", sheet.at(_TABLE, 0, (len(inputs),)), _MILD).cells
    y = panel.given("Chance y", x.shifted(0, 1), Allowed(0, 1, whole=True)).cells
    score = panel.calculated("Score", _TABLE, 2, scores[:, 0], now[0] * x + now[1])
    squeezed = sigmoid(score) if guarded else plain_sigmoid(score)
    chance = panel.calculated("Chances", _TABLE, 3, chances[:, 0], squeezed, with_decimals(2))
    loss = loss_rules.log_loss(LN(chance), LN(1 - chance), y)
    each = panel.calculated("Log loss", _TABLE, 4, losses, loss, with_decimals(2))
    panel.label(_TABLE + len(inputs) + 1, 3, "total", HEADER)
    panel.calculated(
        "Total", _TABLE + len(inputs) + 1, 4, losses.sum(), SUM(each.span(0)), with_decimals(2)
    )
