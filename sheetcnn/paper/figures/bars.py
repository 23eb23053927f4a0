"""Probabilities as bars, with the working that leads to them."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph
from sheetcnn.paper.figures.grids import shown
from sheetcnn.paper.shapes import DARK, GREY, WHITE, Box, Line, Pen, Shape, Text

_COLUMN, _PERCENT = 22.0, 15.0


def bars(
    classes: Sequence[str],
    heading: str,
    probabilities: Array,
    *,
    columns: Sequence[tuple[str, Array]] = (),
    bar_width: float = 80,
) -> Drawing:
    """A row for each class: its numbers from `columns`, each a (heading, values), then its bar.

    A full bar is a probability of 1. `bar_width` includes the percentage.
    """
    pitch = 6.4 if len(classes) <= 5 else 4.6
    left = max(paragraph(name, bold=True).width for name in classes) + 3
    start = left + _COLUMN * len(columns) + (6 if columns else 0)
    slot = min(PAGE_WIDTH - start, bar_width)
    length = slot - _PERCENT
    heads = [paragraph(name, _COLUMN - 2, bold=True) for name, _ in columns]
    title = paragraph(heading, slot - 3, anchor="left", bold=True)
    rule = max(each.height for each in [*heads, title])
    top = rule + 1.8 if rule else 0
    right = start + slot
    rows = [top + (index + 0.5) * pitch for index in range(len(classes))]
    shapes: list[Shape] = [
        Text(left - 3, y, name, anchor="right") for name, y in zip(classes, rows, strict=True)
    ]
    if rule:
        shapes.append(Line(((0, rule + 0.8), (right, rule + 0.8)), Pen(0.2, GREY)))
    for index, (head, (_, values)) in enumerate(zip(heads, columns, strict=True)):
        x = left + (index + 0.5) * _COLUMN
        shapes += head.under(x, rule - head.height)
        for value, y in zip(values, rows, strict=True):
            shapes.append(Text(x, y, shown(value)))
            tail = x + _COLUMN / 2 - 1.8
            shapes.append(Line(((tail, y), (tail + 3.6, y)), Pen(0.2, GREY), arrow=True))
    shapes += title.at(start, rule - title.height)
    thick = pitch * 0.68
    for value, y in zip(probabilities, rows, strict=True):
        track, text = Pen(0.25, DARK, (1, 0.8)) if np.isnan(value) else Pen(0.2, GREY), "?"
        shapes.append(Box(start, y - thick / 2, length, thick, WHITE, track))
        if not np.isnan(value):
            filled = max(length * value, 0.01)
            shapes.append(Box(start, y - thick / 2, filled, thick, DARK, Pen(0.2, DARK)))
            text = f"{shown(100 * value, 0)}%"
        shapes.append(Text(start + length + 1.8, y, text, anchor="left"))
    return Drawing(right, top + pitch * len(classes), shapes)
