"""Kernels before and after learning."""

from collections.abc import Sequence

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import Drawing, beside, paragraph, stack
from sheetcnn.paper.figures.grids import (
    PALETTE,
    Arrow,
    Palette,
    Panel,
    grid,
    row,
    thumbnail,
)


def kernels(
    before: Array,
    after: Array,
    pictures: Array,
    *,
    headings: Sequence[str],
    arrow_label: str,
    names: Sequence[str],
    like: Array,
    palette: Palette = PALETTE,
) -> Drawing:
    """A row for each kernel: before learning, after it, and the picture that excites it most.

    The arrays are (kernels, rows, columns), and `headings` name them in turn. `names` label the
    kernels. The pictures run from 0 to 1.
    """
    cell = 21 / max(before.shape[1:])
    stages = [
        [grid(each, cell, like=like, decimals=1, palette=palette) for each in stage]
        for stage in (before, after)
    ]
    stages.append([thumbnail(each, stages[0][0].height, white=1) for each in pictures])
    lines = []
    for index, grids in enumerate(zip(*stages, strict=True)):
        # Every line leaves the same room for the headings, and only the last prints them.
        last = index == len(before) - 1
        panels = [
            Panel(Drawing(38, each.height, each.under(19, 0)), heading if last else "")
            for each, heading in zip(grids, headings, strict=True)
        ]
        line = row([panels[0], Arrow(arrow_label), *panels[1:]], gap=0.5)
        name = paragraph(names[index], 24, anchor="right", bold=True)
        label = Drawing(name.width, line.height, name.at(0, (grids[0].height - name.height) / 2))
        lines.append(beside([label, line], 0))
    return stack(lines, 3, align=1)
