"""What a run of gradient descent says about its learning rate."""

import numpy as np

from sheetcnn.reference.descent import STOP_LOSS
from sheetcnn.spreadsheet.functions import MAX, MIN, OR, SUMPRODUCT, SUMSQ
from sheetcnn.spreadsheet.workbook import Block
from sheetcnn.topics.panel import Case
from sheetcnn.words import entry

_SETTLED = 2e-4  # the last two gradients' squared lengths, as a share of the first one's
_CLEARLY_MORE, _HARDLY_LESS = 1.001, 0.999999


def rate_verdict(loss: Block, slopes: Block, judge: bool) -> tuple[list[Case], str]:
    """The cases of a remark, and its words if none is true. Without `judge`, only a stop shows."""
    said = entry("regression.fit.verdicts")
    cells, losses = loss.cells, np.asarray(loss.values)
    rows, gradients = slopes.cells.span(-1), np.asarray(slopes.values)
    over_limit = said["stopped"].format(limit=STOP_LOSS)
    stopped = cells[-1] > STOP_LOSS, losses[-1] > STOP_LOSS, over_limit
    if not judge:
        return [stopped], ""
    settled = SUMSQ(rows[-2], rows[-1]) <= _SETTLED * SUMSQ(rows[0])
    settles = np.square(gradients[-2:]).sum() <= _SETTLED * np.square(gradients[0]).sum()
    # A step has overshot if the gradient turns back, even where the loss stays level or falls.
    overshot = OR(
        SUMPRODUCT(rows[-2], rows[-1]) < 0,
        cells[-1] > _CLEARLY_MORE * MIN(cells.whole()),
        MAX(cells.whole()) > _CLEARLY_MORE * cells[0],
    )
    overshoots = (
        gradients[-2] @ gradients[-1] < 0
        or losses[-1] > _CLEARLY_MORE * losses.min()
        or losses.max() > _CLEARLY_MORE * losses[0]
    )
    # A line's loss has no peak at any rate. The log loss has many, and may end low by chance.
    peaks = SUMPRODUCT(
        (cells[1:-1].whole() > _CLEARLY_MORE * cells[:-2].whole())
        * (cells[1:-1].whole() > _CLEARLY_MORE * cells[2:].whole())
    )
    peak_count = (losses[1:-1] > _CLEARLY_MORE * np.maximum(losses[:-2], losses[2:])).sum()
    rose = cells[-1] > _CLEARLY_MORE * cells[0], losses[-1] > _CLEARLY_MORE * losses[0]
    level = cells[-1] > _HARDLY_LESS * cells[0], losses[-1] > _HARDLY_LESS * losses[0]
    cases = [
        stopped,
        (settled, settles, said["about_right"]),
        (peaks > 1, peak_count > 1, said["leaps"]),
        (*rose, said["rises"]),
        (overshot, overshoots, said["bounces"]),
        (*level, said["stuck"]),
    ]
    return cases, said["too_small"]
