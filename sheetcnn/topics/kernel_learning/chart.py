"""The loss of a run that trains kernels: its chart, its numbers and a remark on the step shown."""

from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.reference.descent import STOP_LOSS
from sheetcnn.sheets import look
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import INDEX, MAX
from sheetcnn.spreadsheet.workbook import Block, Chart, Series
from sheetcnn.topics.panel import NUMBER, ORANGE, Panel, first_true, fixed

NOT_BEGUN = "Step 0: learning has not begun."
LEARNT = "It has learnt: the loss is below a tenth of its start."
STILL_HIGH = "At this step, the loss is still above a tenth of its start."
TOO_LARGE = "The loss rises in this run: the learning rate is too large."
STOPPED = f"The loss passed {STOP_LOSS:,}, so the run stopped: the rate is far too large."
_ENDS_ROW, _TABLE_ROW = 24, 29  # under the chart, and under the pictures
_CAPTION = replace(look.HEADING, align="right")


def add_chart(
    front: Panel, name: str, values: Array, loss: Cells, step: Block, corner: tuple[int, int]
) -> None:
    """`values` and `loss` are the loss at every step. The step shown's stands left of `corner`."""
    sheet, (top, left), at = front.sheet, corner, int(np.asarray(step.values))
    front.say(_TABLE_ROW, 0, "Step", look.HEADER, 3)
    title = front.say(_TABLE_ROW, 3, "Loss", look.HEADER, 4)
    steps = front.say(_TABLE_ROW + 1, 0, np.arange(len(values)), NUMBER, 3)
    cells = steps.cells.shifted(0, 3)
    losses = sheet.add(cells, values, fixed(3), loss, name=f"{name} losses", merge=(1, 4))

    def one_loss(row: int, column: int, value: float, formula: Formula) -> Block:
        style = replace(fixed(3), bold=True, fill=look.GOLD)
        return sheet.add(sheet.at(row, column), value, style, formula, merge=(1, 4))

    marker = front.say(top, left - 19, "At the step shown", across=10)
    front.say(top, left - 8, "Loss ", _CAPTION, 3)
    now = one_loss(top, left - 5, values[at], INDEX(cells.whole(), step.cells.fixed() + 1, 1))
    now.name = f"{name} loss"
    for words, column, end in (
        ("Loss at the start ", left, 0),
        ("Loss at the end ", left + 13, -1),
    ):
        front.say(_ENDS_ROW, column, words, _CAPTION, 8)
        one_loss(_ENDS_ROW, column + 8, values[end], cells[end])
    series = Series(title, steps, losses, look.BLUE), Series(marker, step, now, ORANGE, "points")
    titles = "The loss at each step", "Step", "Loss"
    # From 0, so that a loss that hardly falls looks flat.
    sheet.charts.append(Chart(*titles, series, corner, (_ENDS_ROW - top, 27), y_range=(0, None)))

    cases = [
        (cells[-1] > STOP_LOSS, values[-1] > STOP_LOSS, STOPPED),
        (MAX(cells.whole()) > 1.1 * cells[0], values.max() > 1.1 * values[0], TOO_LARGE),
        (step.cells.equals(0), at == 0, NOT_BEGUN),
        (now.cells < cells[0] / 10, values[at] < values[0] / 10, LEARNT),
    ]
    front.remark(top - 2, left, first_true(cases, STILL_HIGH), 30)
