"""What a run of gradient descent says about its learning rate."""

import numpy as np

from sheetcnn.reference.descent import STOP_LOSS
from sheetcnn.spreadsheet.formula import Formula
from sheetcnn.spreadsheet.functions import MAX, MIN, OR, SUMPRODUCT, SUMSQ
from sheetcnn.spreadsheet.workbook import Block
from sheetcnn.topics.panel import first_true

STUCK = "Stuck: the rate is 0, or too small to change the loss."
TOO_SMALL = "Too small: the loss is still falling at the last step."
ABOUT_RIGHT = "About right: the loss has settled."
BOUNCES = "Too large: the steps overshoot, so w and b bounce."
LEAPS = "Too large: the loss leaps up and down."
RISES = "Too large: the steps overshoot, and the loss rises."
STOPPED = f"Far too large: the loss passed {STOP_LOSS:,}, so the run stopped."
_SETTLED = 2e-4  # the last two gradients' squared lengths, as a share of the first one's
_CLEARLY_MORE, _HARDLY_LESS = 1.001, 0.999999


def rate_verdict(loss: Block, slopes: Block, judge: bool) -> tuple[str, Formula]:
    """From the loss and gradients of each step. Unless it is to `judge`, it only reports a stop."""
    cells, losses = loss.cells, np.asarray(loss.values)
    rows, gradients = slopes.cells.span(-1), np.asarray(slopes.values)
    stopped = (cells[-1] > STOP_LOSS, losses[-1] > STOP_LOSS, STOPPED)
    if not judge:
        return first_true([stopped], "")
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
    cases = [
        stopped,
        (settled, settles, ABOUT_RIGHT),
        (peaks > 1, peak_count > 1, LEAPS),
        (cells[-1] > _CLEARLY_MORE * cells[0], losses[-1] > _CLEARLY_MORE * losses[0], RISES),
        (overshot, overshoots, BOUNCES),
        (cells[-1] > _HARDLY_LESS * cells[0], losses[-1] > _HARDLY_LESS * losses[0], STUCK),
    ]
    return first_true(cases, TOO_SMALL)
