"""The digits 0 to 9 in pen on paper."""

from __future__ import annotations

import numpy as np
from PIL import Image

from sheetcnn.drawings.pen import Canvas, Colour, placing
from sheetcnn.errors import SheetcnnError

SIDE = 240
PAPER, INK = (250, 249, 244), (22, 30, 72)

# For each digit, its strokes: the x,y points that the pen passes through on a 12×12 grid.
STROKES = (
    ("6,2 4.1,3.2 3.4,6 4.1,8.9 6,10 7.9,8.8 8.6,6 7.9,3.1 6,2",),
    ("6.3,2 6,6 5.7,10",),
    ("3.7,3.7 5,2.2 7.1,2.2 8,4 6.7,6.6 3.6,9.8", "3.6,9.8 6,9.7 8.8,9.8"),
    ("3.8,2.8 6,2 7.8,3.2 7.3,5 5.4,5.8", "5.4,5.8 7.6,6.4 8.2,8.3 6.4,10 3.6,9.3"),
    ("4.6,2 4,4.5 3.4,6.8", "3.4,6.8 6,6.8 8.8,6.6", "7.6,2.2 7.4,6 7.2,10"),
    ("8.4,2.1 4.5,2.2", "4.5,2.2 4.1,5.5", "4.1,5.5 6.4,5.2 8.1,6.9 7.5,9.2 5.5,10 3.6,9.1"),
    ("7.5,2 5.2,3.6 3.9,6.8 4.5,9.3 6.3,10 8,8.7 7.7,6.7 5.9,6.2 4,7.5",),
    ("3.3,2.5 6,2.5 8.6,2.4", "8.6,2.4 6.9,6 5.4,10"),
    ("6,2 4.2,3 4.5,4.8 6,5.8 7.9,7.5 7.7,9.3 6,10 4.2,9.2 4.2,7.4 6,5.8 7.5,4.6 7.7,2.9 6,2",),
    ("8.4,4.2 7.9,2.9 6.5,2.4 5,2.9 4.5,4.5 5,6 6.5,6.5 7.9,5.9 8.5,4.2", "8.5,3.4 8.4,7 8,10.6"),
)


def draw_digit(digit: int, rng: np.random.Generator) -> Image.Image:
    """One digit in a hand that wobbles, leans and presses differently each time."""
    if digit not in range(10):
        raise SheetcnnError(f"{digit!r} is not a digit. Choose from 0 to 9.")
    width, height = rng.uniform(0.85, 1.05, 2)
    across, down = rng.uniform(-0.4, 0.4, 2)
    canvas = Canvas(SIDE, PAPER, placing((width, height), rng.uniform(-0.1, 0.2), (across, down)))
    write_digit(canvas, digit, rng.uniform(0.45, 0.85), rng)
    return canvas.finish()


def bold_digit(digit: int, rng: np.random.Generator) -> Image.Image:
    """A small white digit on black, as bold as MNIST's and with no margin. It is quick to draw."""
    canvas = Canvas(48, (0, 0, 0), placing((rng.uniform(0.9, 1.2), 1), rng.uniform(0, 0.2), (0, 0)))
    write_digit(canvas, digit, rng.uniform(0.95, 1.35), rng, (255, 255, 255))
    image = canvas.finish().convert("L")
    return image.crop(image.getbbox())


def write_digit(
    canvas: Canvas, digit: int, nib: float, rng: np.random.Generator, ink: Colour = INK
) -> None:
    """Write on the canvas with a pen `nib` cells wide."""
    # The wobble depends on the place alone, so strokes that meet still meet.
    waves, phases = rng.normal(0, 0.6, (2, 2)), rng.uniform(0, 2 * np.pi, 2)
    for stroke in STROKES[digit]:
        points = np.array([point.split(",") for point in stroke.split()], float)
        canvas.stroke(points + 0.22 * np.sin(points @ waves + phases), nib, ink)
