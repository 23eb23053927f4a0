"""Each step of detection as a formula. A box's last axis is left, top, right, bottom."""

from sheetcnn.reference.detection import NUDGE, PLACES
from sheetcnn.spreadsheet.formula import Cells, Formula, Term
from sheetcnn.spreadsheet.functions import AND, IF, MAX, MIN, ROUND, SUMPRODUCT


def rounded(number: Formula, places: int = PLACES) -> Formula:
    return ROUND(number + NUDGE, places)


def centre(place: Cells, share: Cells, cell_side: Term) -> Formula:
    """`place` is the cell's row or column, from 1, and `share` is how far into it the centre is."""
    return (place - 1 + share) * cell_side


def rank(scores: Cells, numbers: Cells) -> Formula:
    """One more than the boxes that score more, or as much from an earlier cell."""
    every = scores.whole()
    return 1 + SUMPRODUCT((every > scores) + every.equals(scores) * (numbers.whole() < numbers))


def area(box: Cells) -> Formula:
    return (box[..., 2] - box[..., 0]) * (box[..., 3] - box[..., 1])


def overlap_side(one: Cells, other: Cells, axis: int) -> Formula:
    """From the later start to the earlier end, across (0) or down (1); 0 if the boxes miss."""
    end = MIN(one[..., axis + 2], other[..., axis + 2])
    return MAX(0, end - MAX(one[..., axis], other[..., axis]))


def union(one_area: Cells, other_area: Cells, shared: Formula) -> Formula:
    return one_area + other_area - shared


def iou(shared: Formula, covered: Formula) -> Formula:
    return IF(covered > 0, shared / covered, 0)


def rival(overlap: Formula, better_kept: Formula, *also: Term) -> Formula:
    """An IoU counts against a box only if the better box was kept."""
    counts = AND(better_kept.equals(1), *also) if also else better_kept.equals(1)
    return IF(counts, overlap, 0)


def keep(score: Cells, worst_iou: Cells, confidence: Cells, overlap: Cells) -> Formula:
    return IF(AND(score >= confidence.fixed(), worst_iou <= overlap.fixed()), 1, 0)
