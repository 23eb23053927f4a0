"""The loss of a run that trains kernels: its chart, its numbers and a remark on the step shown."""

from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.reference.descent import STOP_LOSS
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import text
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import INDEX, MAX
from sheetcnn.spreadsheet.workbook import Block, Chart, Series
from sheetcnn.topics.panel import NUMBER, ORANGE, Panel, with_decimals

_ENDS_ROW, _TABLE_ROW = 24, 29  # under the chart, and under the pictures
_CAPTION = replace(look.HEADING, align="right")


def add_chart(
    front: Panel, name: str, values: Array, loss: Cells, step: Block, corner: tuple[int, int]
) -> None:
    """`values` and `loss` give the loss at every step, and `corner` is the chart's top left."""
    sheet, (top, left), at = front.sheet, corner, int(np.asarray(step.values))
    front.label(_TABLE_ROW, 0, "step_head", look.HEADER, 3)
    title = front.label(_TABLE_ROW, 3, "loss_head", look.HEADER, 4)
    steps = text(sheet, _TABLE_ROW + 1, 0, np.arange(len(values)), NUMBER, 3)
    cells = steps.cells.shifted(0, 3)
    losses = sheet.add(cells, values, with_decimals(3), loss, name=f"{name} losses", merge=(1, 4))

    def one_loss(row: int, column: int, value: float, formula: Formula) -> Block:
        style = replace(with_decimals(3), bold=True, fill=look.GOLD)
        return sheet.add(sheet.at(row, column), value, style, formula, merge=(1, 4))

    marker = front.label(top, left - 19, "step_shown", across=10)
    front.label(top, left - 8, "loss_shown", _CAPTION, 3)
    now = one_loss(top, left - 5, values[at], INDEX(cells.whole(), step.cells.fixed() + 1, 1))
    now.name = f"{name} loss"
    for id, column, end in (("first_loss", left, 0), ("last_loss", left + 13, -1)):
        front.label(_ENDS_ROW, column, id, _CAPTION, 8)
        one_loss(_ENDS_ROW, column + 8, values[end], cells[end])
    series = Series(title, steps, losses, look.BLUE), Series(marker, step, now, ORANGE, "points")
    titles = front.chart_titles("chart")
    # From 0, so that a loss that hardly falls looks flat.
    sheet.charts.append(Chart(*titles, series, corner, (_ENDS_ROW - top, 27), y_range=(0, None)))

    rose = MAX(cells.whole()) > 1.1 * cells[0], values.max() > 1.1 * values[0]
    cases = [
        (cells[-1] > STOP_LOSS, values[-1] > STOP_LOSS, front.words("stopped", limit=STOP_LOSS)),
        (*rose, front.words("too_large")),
        (step.cells.equals(0), at == 0, front.words("not_begun")),
        (now.cells < cells[0] / 10, values[at] < values[0] / 10, front.words("learnt")),
    ]
    front.remark(top - 2, left, cases, front.words("still_high"), 30)
