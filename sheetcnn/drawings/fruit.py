"""Drawings of apples and of other things, dark on light, for training a classifier."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from PIL import Image

from sheetcnn.arrays import Array
from sheetcnn.drawings.pen import Canvas, Colour, placing
from sheetcnn.network.preparation import Preparation

SIDE = 96
BROWN, GREEN = (70, 42, 20), (44, 120, 40)
APPLE_COLOURS = ((160, 18, 30), (190, 35, 35), (125, 15, 30), (80, 130, 35))
OTHER_COLOURS = (*APPLE_COLOURS, (190, 140, 20), (205, 95, 20), (40, 70, 150), (55, 55, 60))


def apple(canvas: Canvas, colour: Colour, leaf: bool = True) -> None:
    """The stalk lies along one column of the grid, so that it survives at 12×12."""
    if leaf:
        base, tip = (5.9, 2.05), (9.6, 0.75)
        canvas.blob([base, base, (6.8, 0.95), (8.0, 0.5), tip, tip, (8.7, 1.8), (7.4, 2.25)], GREEN)
    canvas.stroke([(5.95, 4.6), (5.6, 3.0), (5.45, 1.35)], 0.78, BROWN)
    half = [(5.1, 3.7), (3.85, 3.2), (2.45, 4.1), (1.85, 6.1), (2.15, 8.3), (3.25, 10.1)]
    half += [(4.65, 10.95)]
    other_half = [(12 - x, y) for x, y in reversed(half)]
    canvas.blob([(6, 4.35), *half, (6, 10.55), *other_half], colour)


def banana(canvas: Canvas, colour: Colour) -> None:
    outer = [(9.4, 2.2), (10.6, 4.6), (9.9, 7.9), (7.2, 10.1), (3.8, 10.3), (1.3, 8.7)]
    canvas.blob([*outer, (1.5, 8.0), (4.3, 7.9), (6.8, 6.8), (8.2, 4.7), (8.6, 2.6)], colour)
    canvas.stroke([(9.0, 2.4), (8.7, 1.3)], 0.75, BROWN)
    canvas.disc(1.35, 8.35, 0.36, BROWN)


def pear(canvas: Canvas, colour: Colour) -> None:
    canvas.stroke([(6, 2.5), (6.4, 0.9)], 0.45, BROWN)
    half = [(5.1, 2.6), (4.7, 4.8), (3.5, 7.2), (3.3, 9.2), (4.4, 10.7)]
    canvas.blob([(6, 2), *half, (6, 11), *[(12 - x, y) for x, y in reversed(half)]], colour)


def carrot(canvas: Canvas, colour: Colour) -> None:
    for x in (4.8, 6, 7.2):
        canvas.stroke([(6, 3.4), (x, 1)], 0.5, GREEN)
    canvas.blob([(6, 3), (4.7, 3.6), (5.1, 7.5), (6, 11.2), (6.9, 7.5), (7.3, 3.6)], colour)


def mug(canvas: Canvas, colour: Colour) -> None:
    canvas.box(3.2, 3.5, 7.6, 9, colour)
    canvas.stroke([(7.6, 4.6), (9.3, 4.9), (9.3, 7.2), (7.6, 7.8)], 0.7, colour)


def bar(canvas: Canvas, colour: Colour) -> None:
    canvas.box(5, 1.5, 7, 10.5, colour)


def shelf(canvas: Canvas, colour: Colour) -> None:
    canvas.box(1.5, 5, 10.5, 7, colour)


def cross(canvas: Canvas, colour: Colour) -> None:
    bar(canvas, colour)
    shelf(canvas, colour)


def triangle(canvas: Canvas, colour: Colour) -> None:
    canvas.polygon([(6, 2), (10.3, 10), (1.7, 10)], colour)


def nothing(canvas: Canvas, colour: Colour) -> None:
    """Empty paper."""


# Each shape, and how far it may be turned either way, in radians.
OTHERS: tuple[tuple[Callable[[Canvas, Colour], None], float], ...] = (
    (banana, 0.8),
    (pear, 0.2),
    (carrot, 0.8),
    (mug, 0.1),
    (bar, 0.5),
    (shelf, 0.5),
    (cross, 0.8),
    (triangle, 0.2),
    (nothing, 0),
)


def draw_apple(rng: np.random.Generator) -> Image.Image:
    """An apple, varied in place, size, tilt and shade."""
    canvas = _canvas(rng, 0.15)
    apple(canvas, _shade(rng, APPLE_COLOURS), leaf=rng.random() < 0.8)
    return canvas.finish()


def draw_other(rng: np.random.Generator) -> Image.Image:
    """Something that is not an apple, varied in the same ways."""
    shape, turn = OTHERS[rng.integers(len(OTHERS))]
    canvas = _canvas(rng, turn)
    shape(canvas, _shade(rng, OTHER_COLOURS))
    return canvas.finish()


def fruit_set(
    count: int, seed: int, prepare: Callable[[Image.Image, Preparation], Array]
) -> tuple[Array, Array]:
    """Pixels (count, 1, 12, 12) and labels, which alternate between 0 (apple) and 1 (not)."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 2
    pixels = np.empty((count, 1, 12, 12), np.int64)
    for index, label in enumerate(labels):
        pixels[index] = prepare(draw_other(rng) if label else draw_apple(rng), Preparation())
    return pixels, labels


def _canvas(rng: np.random.Generator, turn: float) -> Canvas:
    width, height = rng.uniform(0.85, 1.03) * rng.uniform(0.96, 1.04, 2)
    across, down = rng.uniform(-0.6, 0.6, 2)
    mirror = rng.choice([-1, 1])
    place = placing((width * mirror, height), rng.uniform(-turn, turn), (across, down))
    paper = int(rng.integers(220, 256))
    return Canvas(SIDE, (paper, paper, paper), place)


def _shade(rng: np.random.Generator, colours: tuple[Colour, ...]) -> Colour:
    red, green, blue = np.multiply(colours[rng.integers(len(colours))], rng.uniform(0.7, 1.15))
    return int(red), int(green), int(blue)
