"""Probabilities as bars, with the working that leads to them."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph
from sheetcnn.paper.figures.grids import shown
from sheetcnn.paper.shapes import DARK, GREY, LIGHT, WHITE, Box, Line, Pen, Shape, Text

_COLUMN, _PERCENT = 22.0, 15.0


def bars(
    classes: Sequence[str],
    sets: Sequence[tuple[str, Array]],
    *,
    columns: Sequence[tuple[str, Array]] = (),
    highlight: int | None = None,
    decimals: int = 2,
    percent_decimals: int = 0,
    width: float = PAGE_WIDTH,
    widest_set: float = 80,
) -> Drawing:
    """A row for each class: numbers from `columns`, then a bar from each of `sets`.

    Both are lists of (heading, values). A full bar is a probability of 1. The class at
    `highlight` is bold and has darker bars.
    """
    pitch = 6.4 if len(classes) <= 5 else 4.6
    left = max(paragraph(name, bold=True).width for name in classes) + 3
    start = left + _COLUMN * len(columns) + (6 if columns else 0)
    slot = min((width - start) / len(sets), widest_set)
    length = slot - _PERCENT
    heads = [paragraph(heading, _COLUMN - 2, bold=True) for heading, _ in columns]
    titles = [paragraph(heading, slot - 3, anchor="left", bold=True) for heading, _ in sets]
    rule = max(each.height for each in heads + titles)
    top = rule + 1.8 if rule else 0
    right = start + slot * len(sets)
    rows = [top + (index + 0.5) * pitch for index in range(len(classes))]
    shapes: list[Shape] = [
        Text(left - 3, y, name, anchor="right", bold=index == highlight)
        for index, (name, y) in enumerate(zip(classes, rows, strict=True))
    ]
    if rule:
        shapes.append(Line(((0, rule + 0.8), (right, rule + 0.8)), Pen(0.2, GREY)))
    for index, (head, (_, values)) in enumerate(zip(heads, columns, strict=True)):
        x = left + (index + 0.5) * _COLUMN
        shapes += head.under(x, rule - head.height)
        for value, y in zip(values, rows, strict=True):
            shapes.append(Text(x, y, shown(value, decimals)))
            tail = x + _COLUMN / 2 - 1.8
            shapes.append(Line(((tail, y), (tail + 3.6, y)), Pen(0.2, GREY), arrow=True))
    for index, (title, (_, values)) in enumerate(zip(titles, sets, strict=True)):
        x, thick = start + index * slot, pitch * 0.68
        shapes += title.at(x, rule - title.height)
        for row, (value, y) in enumerate(zip(np.asarray(values, float), rows, strict=True)):
            chosen, text = row == highlight, "?"
            track = Pen(0.25, DARK, (1, 0.8)) if np.isnan(value) else Pen(0.2, GREY)
            shapes.append(Box(x, y - thick / 2, length, thick, WHITE, track))
            if not np.isnan(value):
                fill = DARK if chosen or highlight is None else LIGHT
                filled = max(length * value, 0.01)
                shapes.append(Box(x, y - thick / 2, filled, thick, fill, Pen(0.2, DARK)))
                text = f"{shown(100 * value, percent_decimals)}%"
            shapes.append(Text(x + length + 1.8, y, text, anchor="left", bold=chosen))
    return Drawing(right, top + pitch * len(classes), shapes)
