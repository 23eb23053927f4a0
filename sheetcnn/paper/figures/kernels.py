"""Kernels before and after learning."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, beside, paragraph, stack
from sheetcnn.paper.figures.grids import (
    ARROW,
    PALETTE,
    Arrow,
    Palette,
    Panel,
    grid,
    row,
    thumbnail,
)
from sheetcnn.paper.shapes import Line


def kernels(
    before: Array,
    after: Array,
    pictures: Array | None = None,
    *,
    headings: Sequence[str],
    arrow_label: str = "",
    names: Sequence[str] = (),
    white: float = 1,
    numbers: bool = True,
    like: Array | None = None,
    decimals: int = 1,
    palette: Palette = PALETTE,
) -> Drawing:
    """Kernels before and after learning, and the picture that each answers to.

    The arrays are (kernels, rows, columns), and `headings` name them in turn. One or two kernels
    take a row each; more take a column each. `names` label the kernels.
    """
    like = np.append(before, after) if like is None else like
    across = len(before) > 2
    side = min(21 if numbers else 15, 136 / len(before) - 3)
    cell = side / max(before.shape[1:])
    stages = [
        [
            grid(each, cell, like=like, numbers=numbers, decimals=decimals, palette=palette)
            for each in stage
        ]
        for stage in (before, after)
    ]
    if pictures is not None:
        stages.append([thumbnail(each, stages[0][0].height, white=white) for each in pictures])
    if across:
        return _kernel_columns(stages, headings, arrow_label, names)
    lines = []
    for index, grids in enumerate(zip(*stages, strict=True)):
        # Every line leaves the same room for the headings, and only the last prints them.
        last = index == len(before) - 1
        panels = [
            Panel(Drawing(38, each.height, each.under(19, 0)), heading if last else "")
            for each, heading in zip(grids, headings, strict=False)
        ]
        line = row([panels[0], Arrow(arrow_label), *panels[1:]], gap=0.5)
        name = paragraph(names[index] if names else "", 24, anchor="right", bold=True)
        label = Drawing(name.width, line.height, name.at(0, (grids[0].height - name.height) / 2))
        lines.append(beside([label, line], 0))
    return stack(lines, 3, align=1)


def _kernel_columns(
    stages: Sequence[Sequence[Drawing]], headings: Sequence[str], label: str, names: Sequence[str]
) -> Drawing:
    """A line of grids for each stage, headed at the left, with arrows down from the first."""
    titles = [paragraph(heading, 30, anchor="right") for heading in headings]
    arrow_label = paragraph(label, 30, 8.5, anchor="right", bold=True)
    left = max(each.width for each in [*titles, arrow_label]) + 1
    pitch = min((PAGE_WIDTH - left) / len(stages[0]), stages[0][0].width + 10)
    centres = [left + (index + 0.5) * pitch for index in range(len(stages[0]))]
    tags = [paragraph(name, pitch - 1.5, 8.5) for name in names]
    shapes = [shape for tag, x in zip(tags, centres, strict=False) for shape in tag.under(x, 0)]
    y = max((tag.height + 1.2 for tag in tags), default=0)
    for index, (grids, title) in enumerate(zip(stages, titles, strict=False)):
        height = max(grids[0].height, title.height)
        shapes += title.around(left - 1 - title.width / 2, y + height / 2)
        for each, x in zip(grids, centres, strict=True):
            shapes += each.around(x, y + height / 2)
        y += height
        gap = 2.5 if index else max(6, arrow_label.height + 1)
        if not index:
            shapes += arrow_label.around(left - 1 - arrow_label.width / 2, y + gap / 2)
            shapes += [Line(((x, y + 1), (x, y + gap - 1)), ARROW, arrow=True) for x in centres]
        y += gap
    return Drawing(left + pitch * len(centres), y - gap, shapes)
