"""Detection: boxes on a grid, how much two overlap, and suppression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import Drawing, paragraph
from sheetcnn.paper.figures.grids import (
    Arrow,
    Panel,
    RowItem,
    outline,
    row,
    shown,
    thumbnail,
)
from sheetcnn.paper.figures.labels import Labeller, dotted
from sheetcnn.paper.shapes import (
    BLACK,
    DARK,
    GREY,
    WHITE,
    Box,
    Circle,
    Line,
    Pen,
    Point,
    Shape,
    Text,
)

_DASHED = Pen(0.45, dash=(1.4, 0.9))
_SOLID = Pen(0.6)
_OWNER = "EBB000"
_VEIL = "FFFFFF55"  # fades the picture, so that black boxes show on it


@dataclass(frozen=True)
class ObjectBox:
    """A box by its centre and size, as fractions of the picture.

    `cell` is the (row, column) that owns it. That cell is shaded, and the centre gets a dot.
    """

    x: float
    y: float
    width: float
    height: float
    label: str = ""
    dashed: bool = False
    cell: tuple[int, int] | None = None
    centre: bool = False

    def on(self, side: float) -> tuple[float, float, float, float]:
        """Its left, top, width and height on a picture `side` wide, cut off at the edges."""
        halves = np.array([self.width, self.height]) / 2
        centre = np.array([self.x, self.y])
        (left, top), (right, bottom) = np.clip([centre - halves, centre + halves], 0, 1) * side
        return float(left), float(top), float(right - left), float(bottom - top)


def _frames(boxes: Sequence[ObjectBox], side: float) -> list[Shape]:
    """The boxes, and a tag on the edge of each: black for a solid box, white for a dashed one."""
    shapes: list[Shape] = []
    dots = [(box.x * side, box.y * side) for box in boxes if box.centre or box.cell]
    shapes += [Box(*box.on(side), pen=Pen(1, WHITE)) for box in boxes]
    shapes += [Box(*box.on(side), pen=_DASHED if box.dashed else _SOLID) for box in boxes]
    labeller = Labeller((0, 0, side, side), np.empty((0, 2)))
    labeller.taken += [(x - 1.5, y - 1.5, x + 1.5, y + 1.5) for x, y in dots]
    for box in (box for box in boxes if box.label):
        text = paragraph(box.label, side - 2, 8, bold=True, colour=BLACK if box.dashed else WHITE)
        tag = Drawing(text.width + 1.8, text.height + 0.4)
        left, top, width, height = box.on(side)
        right, bottom = left + width, top + height
        edge = dotted([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
        y = bottom + tag.height / 2 if box.dashed else top - tag.height / 2
        x, y = labeller.place(tag, edge, (left + tag.width / 2, y), clear=0)
        shapes.append(Box(x, y, tag.width, tag.height, WHITE if box.dashed else BLACK, Pen(0.25)))
        shapes += text.at(x + 0.9, y + 0.2)
    return shapes + [Circle(*dot, 1, BLACK, Pen(0.4, WHITE)) for dot in dots]


def _with_margin(grid: Drawing) -> list[Shape]:
    """Room for numbers above and to the left. An unseen box keeps them with it in large print."""
    return [Box(0, 0, grid.width, grid.height + 4, None, None), *grid.at(4, 4)]


def boxes_on_grid(
    picture: Array | None,
    boxes: Sequence[ObjectBox],
    *,
    white: float = 1,
    cells: int = 7,
    numbered: bool = True,
    first_number: int = 0,
    side: float = 49,
) -> Drawing:
    """A square picture, or a blank, under a grid of `cells` a side (0 for none), with boxes.

    If `numbered`, the rows and columns are counted from `first_number` along the edges.
    """
    if picture is None:
        base = Drawing(side, side, [Box(0, 0, side, side, WHITE, Pen(0.25, DARK))])
    else:
        base = thumbnail(picture, side, white=white)
        base = base.plus([Box(0, 0, side, side, _VEIL, Pen(0.25, DARK))])
    shapes, cell = list(base.shapes), side / max(cells, 1)
    rule = Pen(0.15, GREY if picture is None else DARK)
    for index in range(1, cells):
        at = index * cell
        shapes += [Line(each, rule) for each in (((at, 0), (at, side)), ((0, at), (side, at)))]
    for place in (box.cell for box in boxes if box.cell and cells):
        shapes.append(Box(place[1] * cell, place[0] * cell, cell, cell, _OWNER, None))
        shapes += outline(cell, place, pen=Pen(0.35))
    figure = Drawing(side, side, shapes + _frames(boxes, side))
    if not (numbered and cells):
        return figure
    shapes = _with_margin(figure)
    for index in range(cells):
        at, text = 4 + (index + 0.5) * cell, str(index + first_number)
        shapes += [Text(at, 1.7, text, 8, colour=DARK), Text(1.7, at, text, 8, colour=DARK)]
    return Drawing(side + 4, side + 4, shapes)


def _measure(start: Point, end: Point, label: str) -> list[Shape]:
    """An arrow across with its label above, or one down with its label to the right."""
    (x, y), (to_x, to_y) = start, end
    if y == to_y:
        text = Text((x + to_x) / 2, y - 2.6, label, bold=True)
    else:
        text = Text(x + 1.5, (y + to_y) / 2, label, anchor="left", bold=True)
    return [Line((start, end), Pen(0.35), arrow=True), text]


def centre_in_cell(x: float, y: float, labels: Sequence[str], side: float) -> Drawing:
    """One cell, enlarged, with arrows from its left and top sides to a box's centre."""
    across, down = x * side, y * side
    shapes: list[Shape] = [Box(0, 0, side, side, _OWNER, Pen(0.35))]
    shapes += _measure((0, down), (across - 1.2, down), labels[0])
    shapes += _measure((across, 0), (across, down - 1.2), labels[1])
    return Drawing(side, side, [*shapes, Circle(across, down, 1.1, BLACK)])


def size_in_picture(box: ObjectBox, labels: Sequence[str], side: float) -> Drawing:
    """A box in a blank picture, with arrows along its top and its right side."""
    left, top, width, height = box.on(side)
    right = left + width
    shapes = _measure((left, top - 1.8), (right, top - 1.8), labels[0])
    shapes += _measure((right + 1.8, top), (right + 1.8, top + height), labels[1])
    return boxes_on_grid(None, [box], cells=0, side=side).plus(shapes)


def _with_rulers(squares: Drawing, cells: int) -> Drawing:
    """Squared paper with its lines numbered from 0, along the top and down the left."""
    shapes = _with_margin(squares)
    for index in range(cells + 1):
        at, text = 4 + index * squares.width / cells, str(index)
        shapes += [Text(at, 1.5, text, 8, colour=DARK), Text(1.5, at, text, 8, colour=DARK)]
    return Drawing(squares.width + 5.5, squares.height + 5.5, shapes)


def overlap(
    first: ObjectBox,
    second: ObjectBox,
    iou: float | None,
    *,
    captions: Sequence[str],
    cells: int = 0,
    side: float = 35,
) -> Drawing:
    """Two boxes, then their overlap ÷ their union = IoU, with a caption for each of the four.

    `cells` rules and numbers the squares, so that the areas can be counted.
    """
    one, other = first.on(side), second.on(side)
    left, top = max(one[0], other[0]), max(one[1], other[1])
    width = min(one[0] + one[2], other[0] + other[2]) - left
    height = min(one[1] + one[3], other[1] + other[3]) - top
    shared = [(left, top, width, height)] if min(width, height) > 0 else []
    blank = boxes_on_grid(None, [], cells=cells, numbered=False, side=side)
    paper, *rules = blank.shapes
    edges = [Box(*box.on(side), pen=_DASHED if box.dashed else _SOLID) for box in (first, second)]
    both, either = (
        Drawing(side, side, [paper, *(Box(*a, "B8B8B8", None) for a in areas), *rules, *edges])
        for areas in (shared, [one, other])
    )
    text = Text(8, 5, shown(iou), 12, bold=True)
    result = Drawing(16, 10, [Box(0, 0, 16, 10, WHITE, _SOLID), text])
    pair = blank.plus(_frames([first, second], side))
    if cells:  # The other two get the rulers' margins, so that all three line up.
        pair = _with_rulers(pair, cells)
        both, either = (Drawing(side, pair.height, each.at(0, 4)) for each in (both, either))
    drawings = [pair, both, either, result]
    boxes, shared_part, union, answer = map(Panel, drawings, captions)
    return row([boxes, Arrow(), shared_part, "÷", union, "=", answer])


def suppression(
    picture: Array,
    stages: Sequence[tuple[str, Sequence[ObjectBox]]],
    *,
    white: float = 1,
    side: float = 42,
) -> Drawing:
    """A picture's boxes at each stage of suppression, with the stage's caption."""
    items: list[RowItem] = []
    for caption, boxes in stages:
        drawing = boxes_on_grid(picture, boxes, white=white, cells=0, side=side)
        items += [Arrow(), Panel(drawing, caption)]
    return row(items[1:])
