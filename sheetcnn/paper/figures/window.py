"""One step of a convolution: a window, times the kernel, added up."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph, stack
from sheetcnn.paper.figures.grids import (
    ARROW,
    HEAVY,
    PALETTE,
    Arrow,
    Palette,
    Panel,
    grid,
    outline,
    row,
    shown,
)
from sheetcnn.paper.shapes import WHITE, Box, Line, Pen, Point, Text

_FRAME = Pen(1.0)  # heavy enough to follow from the back of a room


def _sum_box(total: float | None) -> Drawing:
    text = Text(8, 3.6, shown(total), 11, bold=True)
    return Drawing(16, 7.2, [Box(0, 0, 16, 7.2, WHITE, HEAVY), text])


def window(
    picture: Array,
    kernel: Array,
    products: Array | None,
    feature_map: Array,
    place: tuple[int, int],
    *,
    white: float,
    captions: Sequence[str],
    stride: int = 1,
    filled: int | None = None,
    palette: Palette = PALETTE,
) -> Drawing:
    """The window that gives the map's cell at `place` (row, column), and its working.

    The six captions name the picture, window, kernel, products, sum and map. Only the map's
    first `filled` cells, in reading order, are shown. The sum is hidden whenever its cell is.
    """
    values = np.array(feature_map, float)
    if filled is not None:
        values.flat[filled:] = np.nan
    products = np.full(kernel.shape, np.nan) if products is None else products
    top, left = place[0] * stride, place[1] * stride
    under = picture[top : top + kernel.shape[0], left : left + kernel.shape[1]]

    cell = min(6.5, max(3.8, 40 / max(picture.shape)))
    source = grid(picture, cell, white=white)
    source = source.plus(
        outline(source.width / picture.shape[1], (top, left), kernel.shape, _FRAME)
    )
    result = grid(
        values,
        max(cell, min(7, 45 / len(values)), 4.5),
        like=feature_map,
        hidden="",
        palette=palette,
    )
    cell = result.width / values.shape[1]
    result = result.plus(outline(cell, place))
    if np.isnan(values[place]):
        result = result.plus([Text((place[1] + 0.5) * cell, (place[0] + 0.5) * cell, "?", 8)])

    # The three small grids share a size that would hold any product, wherever the window is.
    spare = PAGE_WIDTH - source.width - result.width - 30.5
    cell = min(7, max(4.6, spare / 3 / kernel.shape[1]))
    every = np.append(np.outer(np.unique(picture), kernel), [*picture.flat, *kernel.flat])
    patch, weights, terms = (
        grid(each, cell, white=shade, palette=None, like=every)
        for each, shade in ((under, white), (kernel, None), (products, None))
    )
    patch = patch.plus(outline(patch.width / kernel.shape[1], (0, 0), kernel.shape))
    total = _sum_box(values[place])
    working, sum_edge = _working([patch, weights, terms], captions[1:5], total)
    start, end = Panel(source, captions[0]), Panel(result, captions[5])
    if source.width + working.width + result.width + 18 > PAGE_WIDTH:
        upper = row([Panel(patch, captions[1]), "×", Panel(weights, captions[2])], 1.2, 52)
        lower = row(["=", Panel(terms, captions[3]), Arrow(), Panel(total, captions[4])], 1.2, 52)
        return row([start, Arrow(), Panel(stack([upper, lower], 2)), Arrow(), end], gap=2)
    # With room for one line, the arrow to the map leaves from the sum.
    right, middle = working.width, working.height / 2
    path = (sum_edge, (right + 2, sum_edge[1]), (right + 2, middle), (right + 6.5, middle))
    working = Drawing(right + 6.5, working.height, [*working.shapes, Line(path, ARROW, arrow=True)])
    return row([start, Arrow(), Panel(working), end], gap=2)


def _working(
    grids: Sequence[Drawing], captions: Sequence[str], total: Drawing
) -> tuple[Drawing, Point]:
    """Window × kernel = products over their sum, and the point at the sum's right edge."""
    names = [paragraph(caption, grids[0].width + 4) for caption in captions[:3]]
    pitch = max(grids[0].width + 5.6, *(name.width + 1.5 for name in names))
    margin = max(grids[0].width, total.width, names[0].width, names[2].width) / 2
    last = margin + 2 * pitch
    sum_label = paragraph(captions[3], last - total.width / 2 - 2, anchor="right")
    below = 5.4 + max(total.height, sum_label.height)
    top = max(below, *(name.height + 1.6 for name in names))  # keeps the grids in the middle
    foot = top + grids[0].height
    shapes = []
    for index, (cells, name) in enumerate(zip(grids, names, strict=True)):
        x = margin + index * pitch
        shapes += [*cells.under(x, top), *name.under(x, top - name.height - 1.6)]
    for index, sign in enumerate("×="):
        shapes.append(Text(margin + (index + 0.5) * pitch, (top + foot) / 2, sign, 12))
    shapes.append(Line(((last, foot + 0.8), (last, foot + 4.6)), ARROW, arrow=True))
    y = foot + (5.4 + below) / 2
    shapes += total.around(last, y)
    shapes += sum_label.around(last - total.width / 2 - 2 - sum_label.width / 2, y)
    return Drawing(last + margin, foot + top, shapes), (last + total.width / 2, y)
