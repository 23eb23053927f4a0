"""How far the window jumps, and the border of zeros that it may cover."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph
from sheetcnn.paper.figures.grids import (
    ARROW,
    Arrow,
    Panel,
    RowItem,
    grid,
    outline,
    row,
)
from sheetcnn.paper.shapes import (
    BLACK,
    DARK,
    SMALL,
    WHITE,
    Circle,
    Grid,
    Line,
    Pen,
    Shape,
    Square,
    Text,
)

_BORDER = "E4E9F2"


def _padded(picture: Array, padding: int, cell: float, white: float) -> Drawing:
    """The picture in a tinted border of zeros. It has numbers if the cells can hold them."""
    inner = grid(picture, cell, white=white)
    if inner.width > cell * picture.shape[1] + 0.01 or cell < 3.4:
        inner = grid(picture, cell, white=white, numbers=False)
    if not padding:
        return inner
    zero = Square(_BORDER, "0" if cell >= 3 else "", DARK)
    outside = np.pad(np.zeros(picture.shape, bool), padding, constant_values=True)
    rows = tuple(tuple(zero if each else Square() for each in line) for line in outside)
    shapes = [Grid(0, 0, cell, rows), *inner.at(padding * cell, padding * cell)]
    return Drawing(len(rows[0]) * cell, len(rows) * cell, shapes)


def _badge(x: float, y: float, index: int, radius: float = 1.8) -> list[Shape]:
    """A window's number, in a disc so that it is not taken for a value."""
    text = Text(x, y, str(index + 1), SMALL, bold=True, colour=WHITE)
    return [Circle(x, y, radius, BLACK, None), text]


def _output(shape: tuple[int, int], cell: float, count: int) -> Drawing:
    """An empty map, with the windows' numbers in its first cells."""
    cells = grid(np.zeros(shape), cell, numbers=False)
    for index in range(count):
        cells = cells.plus(_badge((index + 0.5) * cell, cell / 2, index, min(1.8, cell / 2)))
    return cells


def stride_and_padding(
    picture: Array,
    kernel_shape: tuple[int, int],
    output_shape: tuple[int, int],
    *,
    white: float,
    stride: int,
    padding: int,
    captions: Sequence[str],
    output_caption: str,
    jump_label: str,
    padding_label: str = "",
) -> Drawing:
    """The window's first places along the top, one for each of up to three captions.

    Each is numbered, like the output's cell that it gives.
    """
    columns = picture.shape[1] + 2 * padding
    captions = captions[: (columns - kernel_shape[1]) // stride + 1]  # no window leaves the picture
    cell = min(5.5, (PAGE_WIDTH - 24) / (len(captions) + 1) / columns)
    base = _padded(picture, padding, cell, white)
    jump = paragraph(jump_label, base.width, 8.5, bold=True)
    border = paragraph(padding_label if padding else "", base.width, 8.5, anchor="right")
    top = max(jump.height, border.height) + 4.6
    items: list[RowItem] = []
    for index, caption in enumerate(captions):
        start, end = (index - 1) * stride * cell, index * stride * cell
        shapes = base.plus(outline(cell, (0, index * stride), kernel_shape, Pen(0.8))).at(0, top)
        shapes += _badge(end + max(kernel_shape[1] * cell / 2, 3.4), top - 2.2, index)
        if index:
            turn = np.linspace(0, np.pi, 13)[[*range(9), 12]]
            xs = start + (end - start) * (1 - np.cos(turn)) / 2
            arc = tuple(zip(xs.tolist(), (top - 0.6 - 3.2 * np.sin(turn)).tolist(), strict=True))
            x = min(max((start + end) / 2, jump.width / 2), base.width - jump.width / 2)
            shapes += [Line(arc, ARROW, arrow=True), *jump.under(x, top - 4.6 - jump.height)]
        elif border.height:
            x = base.width - cell / 2
            shapes += border.at(base.width - border.width, top - 4.6 - border.height)
            shapes.append(Line(((x, top - 4.2), (x, top + 0.7)), Pen(0.3), arrow=True))
        items.append(Panel(Drawing(base.width, top + base.height, shapes), caption))
    output = _output(output_shape, cell, len(captions))
    shapes = output.around(base.width / 2, top + base.height / 2)
    items += [Arrow(), Panel(Drawing(base.width, top + base.height, shapes), output_caption)]
    return row(items)
