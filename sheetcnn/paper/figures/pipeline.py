"""The strip that shows where today's lesson sits in the whole network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph
from sheetcnn.paper.figures.grids import (
    ARROW,
    PALETTE,
    Palette,
    grid,
    photo,
    question_box,
    thumbnail,
)
from sheetcnn.paper.shapes import BLACK, PALE, SMALL, WHITE, Box, Line, Pen, Shape

_MARGIN = 2.0
_MOST_MAPS = 3


@dataclass(frozen=True)
class Stage:
    """`content` is a PNG, a word, a list, a map, a stack of maps, or None for a question mark.

    With `white`, a grid is shaded as a picture.
    """

    caption: str
    content: bytes | str | Array | None = None
    white: float | None = None


def _list(values: Array, side: float, palette: Palette) -> Drawing:
    """A column of cells, with their numbers if there are few. A long list trails off in dots."""
    if len(values) * 3.6 <= side:
        column = grid(values[:, None], 0, palette=palette)
        if column.height <= side:
            cell = min(side / len(values), 8)
            return grid(values[:, None], cell, palette=palette)
    if len(values) <= 6:
        return thumbnail(values[:, None], side, palette=palette)
    column = thumbnail(values[:5, None], side - 3, palette=palette, like=values)
    x = column.width / 2
    dots = Line(((x, side - 2.4), (x, side)), Pen(0.45, dash=(0.45, 0.5)))
    return Drawing(column.width, side, [*column.shapes, dots])


def _icon(stage: Stage, side: float, room: float, palette: Palette) -> Drawing:
    content = stage.content
    if content is None:
        return question_box(side)
    if isinstance(content, bytes):
        return photo(content, side)
    if isinstance(content, str):
        sizes = (paragraph(content, room, size, bold=True) for size in (13, 11, 9.5, 8.5, SMALL))
        words = list(sizes)
        return next((w for w in words if w.width <= room and w.height <= side), words[-1])
    values = np.asarray(content, float)
    if values.ndim == 1:
        return _list(values, side, palette)
    maps = values.reshape(-1, *values.shape[-2:])[:_MOST_MAPS]
    step = 1.4
    depth = step * (len(maps) - 1)
    shapes: list[Shape] = []
    for index in reversed(range(len(maps))):
        one = thumbnail(maps[index], side - depth, white=stage.white, palette=palette, like=maps)
        shapes += one.at(index * step, depth - index * step)
    return Drawing(one.width + depth, one.height + depth, shapes)


def _captions(stages: Sequence[Stage], today: Sequence[int]) -> tuple[list[Drawing], list[float]]:
    """Each caption, and the width of each stage's slot. Slots are equal unless a word is long."""
    room = PAGE_WIDTH - 2 * _MARGIN
    for size in (9, 8.5, 8, SMALL):
        least = [max(paragraph(s.caption, 0, size, bold=True).width + 2.6, 17) for s in stages]
        if max(least) * len(stages) <= room:
            break
    even = room / len(stages)
    for width in sorted(least, reverse=True):
        if width > even:
            wide = [each for each in least if each >= width]
            even = (room - sum(wide)) / max(len(least) - len(wide), 1)
    slots = [max(each, even) for each in least]
    captions = []
    for index, (stage, slot) in enumerate(zip(stages, slots, strict=True)):
        # All break as they would in bold, so that moving today's frame moves no word.
        lines = paragraph(stage.caption, slot - 2.5, size, bold=True).texts()
        text = "\n".join(line.text for line in lines)
        captions.append(paragraph(text, size=size, bold=index in today))
    return captions, slots


def pipeline(
    stages: Sequence[Stage],
    today: Sequence[int] = (),
    *,
    today_label: str = "",
    back_label: str = "",
    back: tuple[int, int] = (-1, 0),
    palette: Palette = PALETTE,
) -> Drawing:
    """Up to 8 stages joined by arrows, with a frame round the neighbouring stages in `today`.

    With a `back_label`, an arrow runs back along the bottom between the two stages in `back`.
    """
    captions, slots = _captions(stages, today)
    edges = (_MARGIN + np.cumsum([0, *slots])).tolist()
    centres = [left + slot / 2 for left, slot in zip(edges, slots, strict=False)]
    side = min(16, min(slots) - 7)
    frame_top = 3.2 if today_label else _MARGIN
    top = frame_top + (3.4 if today_label else 2)
    middle = top + side / 2
    foot = top + side + 1.3 + max(caption.height for caption in captions) + 1.2
    height = foot + (8.2 if back_label else _MARGIN)
    shapes: list[Shape] = [Box(0, 0, PAGE_WIDTH, height, PALE, None, 2)]
    left = right = -1.0
    if today:
        left, right = edges[min(today)], edges[max(today) + 1]
        inset = max(0, min(slots) / 2 - 15)
        widest = max(captions[index].width for index in today)
        inset = min(inset, max(0, (min(slots) - widest) / 2 - 2))
        left, right = left + inset, right - inset
        shapes.append(Box(left, frame_top, right - left, foot - frame_top, WHITE, Pen(0.6), 1.8))
    if today and today_label:
        tag = paragraph(today_label, size=8, bold=True, colour=WHITE)
        half = tag.width / 2 + 2
        x = min(max((left + right) / 2, half), PAGE_WIDTH - half)
        shapes.append(Box(x - half, frame_top - 2.1, 2 * half, 4.2, BLACK, None, 2.1))
        shapes += tag.around(x, frame_top)
    half = min(4, (min(slots) - side) / 2 - 1.2)
    for index, stage in enumerate(stages):
        icon = _icon(stage, side, slots[index] - 2 * half - 1.6, palette)
        shapes += icon.around(centres[index], middle)
        shapes += captions[index].under(centres[index], top + side + 1.3)
    for x in edges[1:-1]:
        for edge in (left, right):
            if today and abs(edge - x) <= half:  # The arrow passes through a gap in the frame.
                shapes.append(Box(edge - 0.5, middle - 1.8, 1, 3.6, WHITE, None))
        shapes.append(Line(((x - half, middle), (x + half, middle)), ARROW, arrow=True))
    if back_label:
        start, end, y = centres[back[0]], centres[back[1]], foot + 4.6
        path = ((start, foot + 0.8), (start, y), (end, y), (end, foot + 0.6))
        shapes.append(Line(path, Pen(0.45, dash=(1.6, 0.9)), arrow=True))
        label = paragraph(back_label, bold=True)
        half = label.width / 2 + 1.5
        x = min(max((start + end) / 2, half), PAGE_WIDTH - half)
        shapes += [Box(x - half, y - 2, 2 * half, 4, PALE, None), *label.around(x, y)]
    return Drawing(PAGE_WIDTH, height, shapes)
