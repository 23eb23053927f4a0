"""Random grey scenes of rings, crosses and triangles, and random boxes on squared paper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.network.model import Detection
from sheetcnn.reference.detection import iou_table

SIDE = 28
SQUARES = 10  # along a side of the squared paper
LABELS = ("ring", "cross", "triangle")
MOST_OVERLAP = 0.2  # the IoU of any two objects
_COUNT_CHANCES = (0.08, 0.22, 0.3, 0.4)  # of 0, 1, 2 and 3 objects
_ACROSS_OR_DOWN = np.array([[1, 0, 1, 0], [0, 1, 0, 1]])
_FINE = 3  # samples along a pixel's side
_SAMPLES = ((np.arange(SIDE * _FINE) + 0.5) / _FINE).astype(np.float32)


@dataclass(frozen=True, eq=False)
class LabelledScene:
    pixels: Array  # (1, SIDE, SIDE), from 0 to 255
    edges: Array  # (objects, 4): left, top, right and bottom, in pixels
    classes: Array  # (objects,), counting along LABELS


def _covered(label: str, edges: Array) -> Array:
    """The share of each pixel that the shape covers."""
    left, top, right, bottom = edges.tolist()
    across = np.abs(2 * _SAMPLES - left - right) / (right - left)  # 1 at the box's sides
    down = (2 * _SAMPLES[:, None] - top - bottom) / (bottom - top)
    if label == "ring":
        inside = np.abs(np.hypot(across, down) - 0.79) <= 0.21
    elif label == "cross":
        inside = (across <= 0.26) & (np.abs(down) <= 1) | (across <= 1) & (np.abs(down) <= 0.26)
    else:
        inside = (2 * across <= down + 1) & (down <= 1)
    shares: Array = inside.reshape(SIDE, _FINE, SIDE, _FINE).mean(axis=(1, 3))
    return shares


def draw_objects(
    edges: Array, classes: Array, inks: Array, paper: Array | float = 255
) -> LabelledScene:
    """Later objects are drawn over earlier ones."""
    pixels = np.zeros((1, SIDE, SIDE)) + paper
    for box, number, ink in zip(edges, classes, inks, strict=True):
        pixels += _covered(LABELS[number], box) * (ink - pixels)
    return LabelledScene(pixels.clip(0, 255).round().astype(np.uint8), edges, classes)


def draw_scene(rng: np.random.Generator) -> LabelledScene:
    """Up to three dark objects, 7 to 13 pixels a side, on light paper that may be grainy."""
    count = rng.choice(len(_COUNT_CHANCES), p=_COUNT_CHANCES)
    edges = np.empty((0, 4))
    while len(edges) < count:
        size = (rng.uniform(7, 13) * rng.uniform(0.85, 1.15, 2)).clip(7, 13)
        corner = rng.uniform(0, SIDE - size)
        more = np.vstack([edges, [*corner, *corner + size]])
        if (iou_table(more)[-1, :-1] <= MOST_OVERLAP).all():
            edges = more
    paper = min(255, rng.uniform(200, 270)) + rng.normal(0, 5, (SIDE, SIDE)) * rng.integers(2)
    inks = rng.uniform(-15, 110, count).clip(0)
    return draw_objects(edges, rng.integers(len(LABELS), size=count), inks, paper)


def draw_scenes(count: int, seed: int) -> list[LabelledScene]:
    rng = np.random.default_rng(seed)
    return [draw_scene(rng) for _ in range(count)]


def draw_box(rng: np.random.Generator, squares: int, least: int = 3, most: int = 5) -> Array:
    """A box's edges, on the lines of squared paper."""
    width, height = rng.integers(least, most + 1), rng.integers(least, most + 1)
    left, top = rng.integers(squares - width + 1), rng.integers(squares - height + 1)
    return np.array([left, top, left + width, top + height])


def draw_chain(rng: np.random.Generator, limits: Detection) -> tuple[Array, Array]:
    """The edges and scores of five boxes on squared paper, best first, to suppress by hand.

    Among the first four, one box suppresses a second, so that a third survives. The fourth of
    them is another object, and the last box would be kept but for its score.
    """
    while True:
        boxes = [draw_box(rng, SQUARES, 4)]
        step = rng.integers(1, 3) * (2 * rng.integers(2) - 1) * _ACROSS_OR_DOWN[rng.integers(2)]
        for _ in range(2):
            boxes.append(boxes[-1] + step + rng.integers(-1, 2, 4))
        edges = np.array([*boxes, draw_box(rng, SQUARES), draw_box(rng, SQUARES, 2, 3)])
        if edges.min() < 0 or edges.max() > SQUARES or (edges[:, 2:] - edges[:, :2]).min() < 2:
            continue
        table = iou_table(edges)
        if table[3:, :3].max() >= 0.1:
            continue
        clashes = np.argwhere(np.triu(table, 1) > limits.overlap).tolist()
        is_clear = (np.abs(table - limits.overlap) > 0.02).all()
        corners = len(np.unique(edges[:, :2], axis=0))  # where their letters go
        if clashes == [[0, 1], [1, 2]] and is_clear and corners == len(edges):
            break
    order = [0, 1, 2, 4]
    order.insert(rng.integers(4), 3)
    least = round(limits.confidence * 100)
    high = np.sort(rng.choice(range(least + 5, 99), 4, replace=False))[::-1]
    return edges[order], np.append(high, rng.integers(least // 3, least - 4)) / 100
