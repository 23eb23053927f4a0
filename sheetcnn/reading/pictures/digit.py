"""Make a picture of one handwritten digit look like MNIST's, or notice that it is not one."""

from enum import Enum

import numpy as np
from PIL import Image

from sheetcnn.arrays import Array
from sheetcnn.reading.pictures.fitting import BOX, border_grey, size_within
from sheetcnn.reading.pictures.ink import ink_and_greys, stroke_width, thicken, to_image
from sheetcnn.reading.pictures.marks import Mark, are_several, find_marks, joined, near_main
from sheetcnn.reading.pictures.paper import is_closely_cropped, is_pen_on_paper, with_margin

MNIST_SIZE = (28, 28)
FILL = 20 / 28  # MNIST fits each digit in a box of 20 pixels, on a grid of 28
STROKE = 2.5 / 20  # a typical MNIST stroke's width, as a share of that box
WORKING_SIDE = 160
BLACK = 16


class Flaw(Enum):
    """Why a picture gets no verdict: the cause and the remedy."""

    NO_INK = "No ink was found in {}.", "Use a darker pen, or pick the drawing with --crop."
    SEVERAL = "{} seems to hold more than one digit or mark.", "Pick one digit with --crop."
    PHOTO = (
        "{} does not look like a digit written on plain paper.",
        "Pick the digit with --crop, or use a network that was trained on photos.",
    )

    def cause(self, source: object) -> str:
        return self.value[0].format(source)

    def advice(self, source: object) -> str:
        return f"{self.cause(source)} {self.value[1]}"


def like_mnist(band: Image.Image, size: tuple[int, int]) -> tuple[Array, Flaw | None]:
    """Light ink on black, bold, scaled and centred by mass. All black if there is no ink."""
    if band.size in (size, MNIST_SIZE) and border_grey(band) < BLACK:  # in that form already
        grid, box = np.asarray(band), band.point(lambda grey: grey >= BLACK).getbbox()
        resized = grid if band.size == size else centred(band.crop(box), size)
        return resized, grid_flaw(grid)
    grid, flaw = _from_ink(band, size)
    if flaw and is_closely_cropped(band):  # its strokes may have been taken for the ground
        roomy, still_flawed = _from_ink(with_margin(band), size)
        if not still_flawed:
            return roomy, None
    return grid, flaw


def _from_ink(band: Image.Image, size: tuple[int, int]) -> tuple[Array, Flaw | None]:
    ink, greys = ink_and_greys(band)
    if not ink.any():
        return np.zeros(size[::-1], np.uint8), Flaw.NO_INK
    marks = find_marks(ink)
    digit = joined(near_main(marks))
    return centred(to_image(_embolden(digit.ink)), size), _flaw(marks, ink, greys)


def grid_flaw(grid: Array) -> Flaw | None:
    """For greys from 0 to 255 that are already light on black."""
    if np.ptp(grid) < BLACK:
        return Flaw.NO_INK
    rows, columns = np.nonzero(grid > grid.max() / 4)
    if max(np.ptp(rows) / grid.shape[0], np.ptp(columns) / grid.shape[1]) <= FILL:
        return None  # it keeps to MNIST's box, where even the oddest scrawl is a digit
    zoom = -(-WORKING_SIDE // max(grid.shape))
    large = np.pad(grid, 2).repeat(zoom, axis=0).repeat(zoom, axis=1)
    ink = large > grid.max() / 4
    return _flaw(find_marks(ink), ink, 255 - large)


def centred(bold: Image.Image, size: tuple[int, int]) -> Array:
    """A light digit with no margin, scaled to its box and put on a black grid by its mass."""
    width, height = size
    grid = np.zeros((height, width), np.uint8)
    box = size_within(bold.size, (width * FILL, height * FILL))
    digit = np.asarray(bold.resize(box, Image.Resampling.HAMMING))
    top, left = _start(digit.sum(axis=1), height), _start(digit.sum(axis=0), width)
    grid[top : top + box[1], left : left + box[0]] = digit
    return grid


def _flaw(marks: list[Mark], ink: Array, greys: Array) -> Flaw | None:
    digit = joined(near_main(marks))
    if not is_pen_on_paper(digit, ink, greys):
        return Flaw.PHOTO
    return Flaw.SEVERAL if are_several(marks) else None


def _start(mass: Array, side: int) -> int:
    """Where to start so that the centre of mass is at side / 2 and nothing is cut off."""
    centre = float(mass @ np.arange(mass.size)) / max(1, int(mass.sum()))
    return min(max(round(side / 2 - centre), 0), side - mass.size)


def _embolden(ink: Array) -> Array:
    image = to_image(ink)
    size = size_within(image.size, (WORKING_SIDE, WORKING_SIDE))
    ink = np.asarray(image.resize(size, BOX)) > 0
    # Solve (width + 2 × radius) / (side + 2 × radius) = STROKE.
    radius = max(0, round((STROKE * WORKING_SIDE - stroke_width(ink)) / (2 - 2 * STROKE)))
    return thicken(np.pad(ink, radius), radius)
