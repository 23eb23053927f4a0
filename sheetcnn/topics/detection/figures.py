"""Worked figures of detection. Their scene has two objects, and every pupil's has three."""

from dataclasses import replace
from functools import cache

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.figure import Figure
from sheetcnn.network.model import Detection
from sheetcnn.paper.drawing import Drawing
from sheetcnn.paper.elements import number
from sheetcnn.paper.figures import boxes as drawn
from sheetcnn.paper.figures.boxes import ObjectBox
from sheetcnn.paper.figures.grids import Arrow, Panel, row
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reference import detection as reference
from sheetcnn.reference.forward import forward
from sheetcnn.topics.detection.scenes import SIDE, draw_objects
from sheetcnn.topics.topic import Topic

_OBJECTS = np.array([[4.5, 9.5, 16.5, 20.2], [17.5, 4, 26.5, 13]])  # a ring and a triangle
_PAIR, _SQUARES = np.array([[1, 1, 7, 5], [3, 2, 8, 7]]), 8
_PANEL_MM = 40


@cache
def _example() -> tuple[Array, reference.Boxes]:
    """The scene's pixels, and the built-in detector's boxes for them."""
    pixels = draw_objects(_OBJECTS, np.array([0, 2]), np.array([120, 120])).pixels
    return pixels[0], reference.decode(forward(load_network("detector"), pixels)[-1], (SIDE, SIDE))


def _box(edges: Array, side: float, label: str = "", dashed: bool = False) -> ObjectBox:
    start, end = edges.reshape(2, 2) / side
    (x, y), (width, height) = ((start + end) / 2).tolist(), (end - start).tolist()
    return ObjectBox(x, y, width, height, label, dashed)


class BoxFigure(Figure, kind="box-figure"):
    """What x, y, w and h measure, for the cell that owns the ring. It shows no formula."""

    words_id = "detection.box_figure"

    def draw(self, topic: Topic) -> Drawing:
        pixels, boxes = _example()
        down, across = reference.owners(_OBJECTS, boxes.picture, boxes.grid)[0].tolist()
        cell = down * boxes.grid[1] + across
        values = [*boxes.numbers[cell, :4], *boxes.centres[cell], *boxes.edges[cell]]
        shown = {name: number(value, 3) for name, value in zip("xywhuvltrb", values, strict=True)}
        x, y, w, h = (f"{name} = {shown[name]}" for name in "xywh")
        box = _box(boxes.edges[cell], SIDE)
        owned = replace(box, cell=(down, across))
        grid = drawn.boxes_on_grid(pixels, [owned], white=255, first_number=1, side=_PANEL_MM - 4)
        centre = drawn.centre_in_cell(values[0], values[1], (x, y), _PANEL_MM)
        size = drawn.size_in_picture(replace(box, centre=True), (w, h), _PANEL_MM + 10)
        return row(
            [
                Panel(grid, self.label("grid", row=down + 1, column=across + 1), 4),
                Arrow(),
                Panel(centre, self.label("centre", **shown)),
                Arrow(),
                Panel(size, self.label("size", **shown)),
            ]
        )


class OverlapFigure(Figure, kind="overlap-figure"):
    """Two boxes on squared paper, with their intersection and union counted."""

    words_id = "detection.overlap_figure"

    def draw(self, topic: Topic) -> Drawing:
        shared = reference.overlap_sides(*_PAIR).prod()
        one, other = (", ".join(map(str, edges)) for edges in _PAIR.tolist())
        captions = [
            self.label("boxes", first=one, second=other),
            self.label("intersection", area=shared),
            self.label("union", area=reference.areas(_PAIR).sum() - shared),
            self.label("iou"),
        ]
        first, second = _box(_PAIR[0], _SQUARES), _box(_PAIR[1], _SQUARES, dashed=True)
        iou = float(reference.iou(*_PAIR))
        return drawn.overlap(first, second, iou, captions=captions, cells=_SQUARES, side=32)


class SuppressionFigure(Figure, kind="suppression-figure"):
    """The boxes that score enough; the best with those that it drops; and the boxes kept."""

    words_id = "detection.suppression_figure"

    def draw(self, topic: Topic) -> Drawing:
        (pixels, boxes), limits = _example(), Detection()
        fate = reference.ranked_suppression(boxes, limits)
        edges, scores = boxes.edges[boxes.order], boxes.scores[boxes.order]
        offered = [_box(each, SIDE) for each in edges[fate.confident]]
        beaten = fate.confident & (fate.rivals[:, 0] > limits.overlap)
        dropped = [_box(each, SIDE, dashed=True) for each in edges[beaten]]
        waiting = [_box(each, SIDE) for each in edges[fate.confident & ~beaten][1:]]
        kept = [_box(edges[n], SIDE, f"{scores[n]:.2f}") for n in fate.kept.nonzero()[0]]
        stages = [
            (self.label("offered", count=len(offered), confidence=limits.confidence), offered),
            (self.label("best", count=len(dropped)), [*dropped, *waiting, kept[0]]),
            (self.label("kept", count=len(kept)), kept),
        ]
        return drawn.suppression(pixels, stages, white=255, side=_PANEL_MM)
