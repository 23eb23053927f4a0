"""An x–y plot whose curves and points are labelled where they lie."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, beside, paragraph
from sheetcnn.paper.figures.axes import Axis, Scale, scale
from sheetcnn.paper.figures.labels import Labeller, dotted, leader
from sheetcnn.paper.font import text_width
from sheetcnn.paper.shapes import (
    BLACK,
    DARK,
    GREY,
    SMALL,
    WHITE,
    Bounds,
    Box,
    Circle,
    Line,
    Pen,
    Point,
    Shape,
    Text,
)

_DASHES = ((), (2, 1), (0.5, 0.7), (2.6, 0.8, 0.5, 0.8))
_GUIDE = Pen(0.25, DARK, (0.8, 0.7))


@dataclass(frozen=True)
class Curve:
    """Curves take solid, dashed, dotted and dash-dotted lines in turn. A `faint` one is grey."""

    x: Array
    y: Array
    label: str = ""
    faint: bool = False
    dots: bool = False


@dataclass(frozen=True)
class Points:
    """`errors_to` gives the height to which a vertical bar runs from each point."""

    x: Array
    y: Array
    errors_to: Array | None = None
    errors_label: str = ""


@dataclass(frozen=True)
class Steps:
    """Points joined by arrows. The first is hollow, and takes the label."""

    x: Array
    y: Array
    label: str = ""


@dataclass(frozen=True)
class Mark:
    """One point, with guide lines to the axes and, if it has a `slope`, a tangent."""

    x: float
    y: float
    label: str = ""
    slope: float | None = None


Plotted = Curve | Points | Steps | Mark


def _clipped(points: Sequence[Point], area: Bounds) -> list[list[Point]]:
    """The pieces of a line that lie in the area. A hidden point breaks the line."""
    pieces: list[list[Point]] = []
    for start, end in pairwise(points):
        if not np.isfinite(sum(start) + sum(end)):
            continue
        enter, leave = 0.0, 1.0
        for axis in (0, 1):
            low, high = area[axis] - 0.01 - start[axis], area[axis + 2] + 0.01 - start[axis]
            change = end[axis] - start[axis] or 1e-12
            near, far = sorted((low / change, high / change))
            enter, leave = max(enter, near), min(leave, far)
        if enter < leave:
            first, last = (
                (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
                for share in (enter, leave)
            )
            if not pieces or dist(pieces[-1][-1], first) > 1e-6:
                pieces.append([first])
            pieces[-1].append(last)
    return pieces


class _Painter:
    """Turns what is plotted into shapes, and keeps the labels to be placed afterwards."""

    def __init__(self, across: Scale, up: Scale, area: Bounds) -> None:
        self.across, self.up, self.area = across, up, area
        self.shapes: list[Line | Circle] = []
        self.labels: list[tuple[str, Array, Point, float]] = []
        self.curves = 0

    def places(self, x: Array | float, y: Array | float) -> list[Point]:
        left, top, right, bottom = self.area
        xs = np.ravel(left + self.across.share(x) * (right - left))
        ys = np.ravel(bottom - self.up.share(y) * (bottom - top))
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def line(self, points: Sequence[Point], pen: Pen, arrow: bool = False) -> list[Array]:
        pieces = _clipped(points, self.area)
        self.shapes += [Line(tuple(each), pen, arrow and dist(*each) > 3) for each in pieces]
        return [dotted(each) for each in pieces]

    def dots(self, points: Sequence[Point], radius: float, hollow: bool = False) -> list[Array]:
        left, top, right, bottom = self.area
        inside = [
            (x, y)
            for x, y in points
            if left - 0.1 < x < right + 0.1 and top - 0.1 < y < bottom + 0.1
        ]
        self.shapes += [Circle(*each, radius, WHITE if hollow else BLACK) for each in inside]
        return [np.array(inside)] if inside else []

    def label(self, text: str, subject: list[Array], clear: float = 1.3) -> None:
        """Ask for a label beside the subject, near its end."""
        if text and subject:
            points = np.concatenate(subject)
            x, y = points[int(0.85 * (len(points) - 1))]
            self.labels.append((text, points, (x, y - 2), clear))

    def paint(self, item: Plotted) -> None:
        left, _, _, bottom = self.area
        places = self.places(item.x, item.y)
        x, y = places[0] if places else (np.nan, np.nan)
        if isinstance(item, Curve):
            pen = Pen(0.45, GREY) if item.faint else Pen(0.55, dash=_DASHES[self.curves % 4])
            self.curves += not item.faint
            self.label(item.label, self.line(places, pen))
            self.dots(places if item.dots else [], 0.55)
        elif isinstance(item, Points):
            if item.errors_to is not None:
                ends = zip(places, self.places(item.x, item.errors_to), strict=True)
                errors = [piece for each in ends for piece in self.line(each, Pen(0.6, GREY))]
                longest = sorted(errors, key=len)[-1:]
                self.label(item.errors_label, [each.mean(0)[None] for each in longest], clear=4)
            self.dots(places, 0.8)
        elif isinstance(item, Steps):
            for start, end in pairwise(places):
                short = 0.8 / max(dist(start, end), 0.8)  # The tip stops at the dot's edge.
                tip = (end[0] + (start[0] - end[0]) * short, end[1] + (start[1] - end[1]) * short)
                self.line([start, tip], Pen(0.3), arrow=True)
            self.dots(places[1:], 0.55)
            self.label(item.label, self.dots(places[:1], 0.9, hollow=True))
        else:
            self.line([(left, y), (x, y), (x, bottom)], _GUIDE)
            if item.slope is not None:
                run = (self.across.high - self.across.low) / 1000
                ((x1, y1),) = self.places(item.x + run, item.y + run * item.slope)
                dx, dy = (16 * each / dist((x, y), (x1, y1)) for each in (x1 - x, y1 - y))
                self.line([(x - dx, y - dy), (x + dx, y + dy)], Pen(0.35))
            self.label(item.label, self.dots(places, 0.95), clear=1.8)

    def labelled(self) -> list[Shape]:
        """The shapes, and the labels each in a clear place."""
        ink = [
            dotted(shape.points if isinstance(shape, Line) else [(shape.x, shape.y)])
            for shape in self.shapes
        ]
        left, top, right, bottom = self.area
        room = (left + 0.8, top - 1, right + 1, bottom - 0.5)
        labeller = Labeller(room, np.concatenate([np.empty((0, 2)), *ink]))
        backs: list[Shape] = []
        texts: list[Shape] = []
        for text, subject, best, clear in sorted(self.labels, key=lambda each: len(each[1])):
            label = paragraph(text, min(34, (right - left) * 0.6), 8.5)
            x, y = labeller.place(label, subject, best, clear)
            backs.append(Box(x, y, label.width, label.height, WHITE, None))
            texts += [*label.at(x, y), *leader(labeller.taken[-1], subject)]
        return [*backs, *self.shapes, *texts]


def _values(items: Sequence[Plotted], of: Callable[[Plotted], Array | float]) -> Array:
    return np.concatenate([[], *(np.ravel(of(item)) for item in items)]).astype(float)


def _axes(painter: _Painter) -> list[Shape]:
    """Faint lines at the ticks, darker ones at 0, the two axes, and the ticks' numbers."""
    left, top, right, bottom = painter.area
    shapes: list[Shape] = []
    for value, text in painter.up.ticks:
        ((_, y),) = painter.places(painter.across.low, value)
        shapes.append(Line(((left, y), (right, y)), Pen(0.15, "DDDDDD" if value else GREY)))
        shapes.append(Line(((left - 0.9, y), (left, y)), Pen(0.25, DARK)))
        shapes.append(Text(left - 1.6, y, text, SMALL, "right", colour=DARK))
    for value, text in painter.across.ticks:
        ((x, _),) = painter.places(value, painter.up.low)
        shapes.append(Line(((x, bottom if value else top), (x, bottom + 0.9)), Pen(0.2, GREY)))
        shapes.append(Text(x, bottom + 3, text, SMALL, colour=DARK))
    return [*shapes, Line(((left, top), (left, bottom), (right, bottom)), Pen(0.25, DARK))]


def plot(
    items: Sequence[Plotted],
    x: Axis,
    y: Axis,
    *,
    title: str = "",
    width: float = 86,
    height: float = 48,
) -> Drawing:
    """Later items are drawn over earlier ones, and whatever leaves the limits is cut off.

    Give both axes limits if the frame must stay still while items are hidden or added.
    """
    heading = paragraph(title, width, anchor="left", bold=True)
    y_label = paragraph(y.label, width, 8.5, anchor="left")
    x_label = paragraph(x.label, width - 14, 8.5)
    under_heading = heading.height + 0.6 if title else 0
    top, bottom = under_heading + y_label.height + 2.2, height - x_label.height - 5
    up = scale(y, _values(items, lambda item: item.y), int((bottom - top) / 6) + 1)
    left = max([4, *(text_width(text, SMALL) for _, text in up.ticks)]) + 1.8
    for most in range(max(int((width - left) / 8) + 1, 2), 1, -1):
        across = scale(x, _values(items, lambda item: item.x), most)
        widest = max([2, *(text_width(text, SMALL) for _, text in across.ticks)])
        if (widest + 2.5) * len(across.ticks) <= width - left:
            break
    left, right = max(left, widest / 2), width - widest / 2 - 0.5
    painter = _Painter(across, up, (left, top, right, bottom))
    for item in items:
        painter.paint(item)
    shapes = [*heading.shapes, *y_label.at(0, under_heading), *_axes(painter), *painter.labelled()]
    middle = min((left + right) / 2, width - x_label.width / 2)
    return Drawing(width, height, [*shapes, *x_label.under(middle, bottom + 5)])


def plots(
    panels: Sequence[tuple[str, Sequence[Plotted]]],
    x: Axis,
    y: Axis,
    *,
    width: float = PAGE_WIDTH,
    height: float = 48,
) -> Drawing:
    """Small plots side by side, from (title, items), all on the same axes."""
    each = (width - 6 * (len(panels) - 1)) / len(panels)
    lines = [len(paragraph(title, each, bold=True).shapes) for title, _ in panels]
    every = [item for _, items in panels for item in items]
    xs, ys = _values(every, lambda item: item.x), _values(every, lambda item: item.y)
    # Points with one coordinate hidden draw nothing, but stretch every plot alike.
    extent = [Points(xs, np.full_like(xs, np.nan)), Points(np.full_like(ys, np.nan), ys)]
    drawings = []
    for (title, items), count in zip(panels, lines, strict=True):
        padded = title + "\n" * (max(lines) - count + 1) if max(lines) else ""
        drawings.append(plot([*extent, *items], x, y, title=padded, width=each, height=height))
    return beside(drawings, 6)
