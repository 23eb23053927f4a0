"""What happens to a feature map: ReLU, pooling and flattening."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, beside, paragraph
from sheetcnn.paper.figures.grids import PALETTE, Arrow, Palette, Panel, RowItem, grid, outline, row
from sheetcnn.paper.shapes import (
    BLACK,
    DARK,
    SMALL,
    Box,
    Circle,
    Grid,
    Line,
    Pen,
    Point,
    Shape,
    Text,
)

_BLOCK = Pen(0.35)
_CHOSEN = Pen(0.85)
_LINK_ROOM = 4.0


def map_steps(
    maps: Sequence[Array],
    *,
    captions: Sequence[str],
    arrow_labels: Sequence[str],
    pool: int | None = None,
    highlight: tuple[int, int] | None = None,
    like: Array | None = None,
    palette: Palette = PALETTE,
) -> Drawing:
    """Maps joined by labelled arrows, such as a map, its ReLU and its pool.

    With `pool`, the last map comes from blocks of that size in the one before. `highlight` is a
    (row, column) of the last map, which is outlined with the cells that it comes from.
    """
    like = np.concatenate([np.ravel(each) for each in maps]) if like is None else like
    columns = sum(each.shape[1] for each in maps)
    cell = min(8, max(4.2, (PAGE_WIDTH - 24 * len(arrow_labels)) / columns))
    cell = min(cell, max(4.6, 44 / maps[0].shape[0]))
    grids = [grid(each, cell, like=like, palette=palette) for each in maps]
    cell = grids[0].width / maps[0].shape[1]
    if pool:
        side = pool * cell
        blocks = np.ndindex(*maps[-1].shape)
        grids[-2] = grids[-2].plus(
            Box(c * side, r * side, side, side, pen=_BLOCK) for r, c in blocks
        )
    if highlight:
        block = pool or 1
        for index, each in enumerate(grids):
            size = 1 if index == len(grids) - 1 else block
            corner = (highlight[0] * size, highlight[1] * size)
            grids[index] = each.plus(outline(cell, corner, (size, size), _CHOSEN))
    items: list[RowItem] = [Panel(grids[0], captions[0])]
    for label, each, caption in zip(arrow_labels, grids[1:], captions[1:], strict=True):
        items += [Arrow(label), Panel(each, caption)]
    if not pool:
        return row(items)
    figure = row(items, 5, PAGE_WIDTH - _LINK_ROOM)
    figure = Drawing(
        figure.width + _LINK_ROOM, figure.height + _LINK_ROOM, figure.at(0, _LINK_ROOM)
    )
    return figure.plus(_link(figure, highlight, pool)) if highlight else figure


def _way_out(cells: Grid, place: tuple[int, int], size: int) -> list[Point]:
    """From the edge of a block to above the grid: round the outside, or else along a rule."""
    left, top, right, _ = cells.bounds()
    side = size * cells.cell
    x, y = left + place[1] * side, top + place[0] * side
    if place[0] == 0:
        return [(x + side / 2, y), (x + side / 2, 0.5)]
    if x + side > right - 0.01:
        return [(right, y + side / 2), (right + 3.2, y + side / 2), (right + 3.2, 0.5)]
    if place[1] == 0 and left > 3.2:
        return [(left, y + side / 2), (left - 3.2, y + side / 2), (left - 3.2, 0.5)]
    x += size // 2 * cells.cell
    return [(x, y), (x, 0.5)]


def _link(figure: Drawing, place: tuple[int, int], pool: int) -> list[Shape]:
    """An arrow over the top, from a block to its result."""
    source, result = [shape for shape in figure.shapes if isinstance(shape, Grid)][-2:]
    if result.y > source.bounds()[3]:  # The row has taken two lines.
        return []
    path = (*_way_out(source, place, pool), *reversed(_way_out(result, place, 1)))
    return [Line(path, Pen(0.4, dash=(1.1, 0.6)), arrow=True), Circle(*path[0], 0.7, BLACK)]


def flatten(
    values: Array,
    flat: Array,
    *,
    captions: tuple[str, str],
    row_labels: Sequence[str],
    arrow_label: str = "",
    like: Array | None = None,
    palette: Palette = PALETTE,
) -> Drawing:
    """A map of up to 6×6 with its rows named, and the numbered list that they make end to end."""
    like = values if like is None else like
    rows, columns = values.shape
    names = [paragraph(label, size=8, colour=DARK) for label in row_labels]
    left = max(name.width for name in names) + 1.5
    arrow = max(paragraph(arrow_label, 13, 8.5, bold=True).width + 1, 5.5)
    cell = min(8, (PAGE_WIDTH - left - arrow - 4) / (columns + values.size))
    if cell < 4.6:  # The list goes under the map.
        cell = min(6, PAGE_WIDTH / values.size)
    source = grid(values, cell, like=like, palette=palette)
    cell = source.width / columns
    source = source.plus(Box(0, r * cell, source.width, cell, pen=_BLOCK) for r in range(rows))
    tags = [
        shape
        for r, name in enumerate(names)
        for shape in name.around(left - 1.5 - name.width / 2, (r + 0.5) * cell)
    ]
    source = beside([Drawing(left, source.height, tags), source], 0)

    cells = grid(flat, cell, like=like, palette=palette, hidden="")
    length = columns * cell
    names = [paragraph(label, length - 1, 8, colour=DARK) for label in row_labels]
    top = max(name.height for name in names) + 2.8
    shapes = cells.at(0, top)
    for r, name in enumerate(names):
        start, end, y = r * length + 0.6, (r + 1) * length - 0.6, top - 2
        bracket = ((start, y + 1.2), (start, y), (end, y), (end, y + 1.2))
        shapes += [Box(r * length, top, length, cell, pen=_BLOCK), Line(bracket, Pen(0.25, DARK))]
        shapes += name.under((start + end) / 2, y - 0.6 - name.height)
    shapes += [
        Text((index + 0.5) * cell, top + cell + 2.2, str(index + 1), SMALL, colour=DARK)
        for index in range(values.size)
    ]
    line = Drawing(cells.width, top + cell + 4.4, shapes)
    return row([Panel(source, captions[0], left), Arrow(arrow_label), Panel(line, captions[1])])
