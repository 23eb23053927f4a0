"""Finds a clear place for a label inside a plot or a picture."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import Drawing
from sheetcnn.paper.shapes import DARK, Bounds, Line, Pen, Point


def dotted(points: Sequence[Point], step: float = 1.2) -> Array:
    """Points along a line, about `step` apart."""
    lengths = np.cumsum([0, *(np.hypot(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(points))])
    along = np.linspace(0, lengths[-1], int(lengths[-1] / step) + 2)
    return np.stack([np.interp(along, lengths, each) for each in zip(*points, strict=True)], 1)


def leader(label: Bounds, subject: Array) -> list[Line]:
    """A thin line from a label to the nearest of its subject's points, unless that is close."""
    edges = np.clip(subject, label[:2], label[2:])
    gaps = np.hypot(*(subject - edges).T)
    nearest = gaps.argmin()
    if gaps[nearest] < 2.8:
        return []
    start, end = edges[nearest], subject[nearest]
    inset = (end - start) * 0.5 / gaps[nearest]
    return [Line((tuple(start + inset), tuple(end - inset)), Pen(0.2, DARK))]


class Labeller:
    """Places labels in an area one by one, never over each other and if possible off the ink."""

    def __init__(self, area: Bounds, ink: Array) -> None:
        self.area, self.ink = area, ink
        self.taken: list[Bounds] = []

    def place(self, label: Drawing, subject: Array, best: Point, clear: float = 1.0) -> Point:
        """The label's top left corner: `clear` of the subject's points, and near to `best`."""
        left, top, right, bottom = self.area
        xs = np.arange(left, max(right - label.width, left) + 0.01, 1.0)
        ys = np.arange(top, max(bottom - label.height, top) + 0.01, 0.8)

        def distance(points: Array) -> Array:
            """From each place that the label might take to the nearest of the points."""
            dx = np.abs(xs[:, None] + label.width / 2 - points[:, 0]) - label.width / 2
            dy = np.abs(ys[:, None] + label.height / 2 - points[:, 1]) - label.height / 2
            squares = np.maximum(dx, 0)[:, None] ** 2 + np.maximum(dy, 0) ** 2
            return np.asarray(np.sqrt(squares.min(axis=2, initial=1e6)))

        own, nearest = distance(subject), distance(self.ink)
        centre = np.hypot(xs[:, None] + label.width / 2 - best[0], ys + label.height / 2 - best[1])
        cost = 2 * np.abs(own - clear) + 0.12 * centre + 60 * np.maximum(0.8 - nearest, 0)
        apart = np.abs(self.ink[:, None] - subject).max(axis=2).min(axis=1) > 0.7
        other = distance(self.ink[apart])  # Beside other ink, it would seem to name that.
        cost += 1.5 * np.maximum(4 - other, 0)
        for x0, y0, x1, y1 in self.taken:
            across = (xs < x1 + 1) & (xs + label.width > x0 - 1)
            cost += 1e4 * np.outer(across, (ys < y1 + 0.3) & (ys + label.height > y0 - 0.3))
        column, row = np.unravel_index(cost.argmin(), cost.shape)
        x, y = float(xs[column]), float(ys[row])
        self.taken.append((x, y, x + label.width, y + label.height))
        return x, y
