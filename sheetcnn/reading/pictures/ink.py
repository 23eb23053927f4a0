"""Find pen strokes on unevenly lit paper, and make them bold enough to survive shrinking."""

from functools import lru_cache
from math import ceil

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from sheetcnn.arrays import Array
from sheetcnn.network.preparation import Fit
from sheetcnn.reading.pictures.fitting import BOX, fit, size_within

SMALLEST, LARGEST = 200, 2_100  # pixels on the longer side while looking for ink
WIDEST_STROKE = 1 / 5  # of the longer side; anything broader is a shadow or the desk
FAINTEST_INK = 0.12  # ink takes away at least this share of the paper's light
GRAIN = 6  # grey levels of noise that are no sign of a mark
DARKEST_PAPER = 48  # keeps noise in deep shadow from being magnified


def bold_drawing(band: Image.Image, size: tuple[int, int], how: Fit) -> Array:
    """Black strokes about one cell wide, on white."""
    return _bold(band.tobytes(), band.size, size, how).copy()


@lru_cache(2)  # most lessons of a unit want the same size
def _bold(greys: bytes, whole: tuple[int, int], size: tuple[int, int], how: Fit) -> Array:
    ink, _ = _ink_in(greys, whole)
    steps = (ink.shape[1] / size[0], ink.shape[0] / size[1])
    cell = min(min(steps) if how == "crop" else max(steps), max(ink.shape) / 12)
    ink = thicken(ink, round((cell - stroke_width(ink)) / 2))
    return fit(to_image(~ink), size, how, paper=255)


def find_ink(band: Image.Image) -> tuple[Array, Array]:
    """Where there is ink or chalk, and the greys as dark on light. Both may be resized."""
    return _ink_in(band.tobytes(), band.size)


@lru_cache(1)  # every lesson of a unit reads the same picture
def _ink_in(greys: bytes, size: tuple[int, int]) -> tuple[Array, Array]:
    """Callers share the arrays, so must not change them."""
    band = Image.frombytes("L", size, greys)
    if max(band.size) > LARGEST:
        band = band.reduce(ceil(max(band.size) / LARGEST))
    elif max(band.size) < SMALLEST:
        band = band.resize(size_within(band.size, (SMALLEST, SMALLEST)), Image.Resampling.BICUBIC)
    if chalk := _is_light_on_dark(band):
        band = ImageOps.invert(band)
    smooth = band.filter(ImageFilter.GaussianBlur(0.7))
    paper = _paper(np.asarray(smooth), WIDEST_STROKE).astype(np.float32)
    darkness = (paper - np.asarray(smooth)) / np.maximum(paper, DARKEST_PAPER)

    # Most of the picture is bare paper, so the lower quantiles measure its grain.
    low, usual = np.quantile(darkness[::3, ::3], [0.16, 0.5])
    darkness -= usual
    floor = max(FAINTEST_INK, 7 * float(usual - low))
    marks = darkness[darkness > floor]
    if marks.size < max(band.size) / 50:
        return np.zeros(darkness.shape, bool), np.asarray(smooth)
    # Half the pen's darkness is the stroke's true edge, and leaves out faint ruled lines.
    # Shadow dims chalk far more than its board, so there a third is enough.
    ink: Array = darkness > max(floor, float(np.quantile(marks, 0.97)) / (3 if chalk else 2))
    return ink, np.asarray(smooth)


def stroke_width(ink: Array) -> float:
    """Twice the area over the perimeter, which for a long stroke is its width."""
    padded = np.pad(ink, 1)
    steps = sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (0, 1))
    perimeter = steps * np.pi / 4  # a staircase is longer than the curve that it follows
    return float(2 * np.count_nonzero(ink) / perimeter) if steps else 0.0


def thicken(ink: Array, radius: int) -> Array:
    """Grow every stroke with a nearly round nib: a diamond and then a square make an octagon."""
    for reach, is_square in (((radius + 1) // 2, False), (radius // 2, True)):
        done = 0
        while done < reach:
            step = min(done // 2 + 1, reach - done)  # a longer one could leave holes
            grown = ink.copy()
            grown[step:] |= ink[:-step]
            grown[:-step] |= ink[step:]
            source = grown.copy() if is_square else ink
            grown[:, step:] |= source[:, :-step]
            grown[:, :-step] |= source[:, step:]
            ink, done = grown, done + step
    return ink


def to_image(mask: Array) -> Image.Image:
    """White where the mask is true, black elsewhere."""
    return Image.fromarray(mask.astype(np.uint8) * np.uint8(255))


def _paper(grey: Array, widest: float) -> Array:
    """The picture with narrow dark marks filled in: a closing, which keeps a shadow's edge."""
    radius = max(1, int(max(grey.shape) * widest / 2))
    for _ in range(2):  # down, then across
        grey = _slide(np.maximum, np.pad(grey, ((2 * radius,) * 2, (0, 0)), "edge"), radius).T
    for _ in range(2):
        grey = _slide(np.minimum, grey, radius).T
    return grey


def _slide(pick: np.ufunc, values: Array, radius: int) -> Array:
    """The extreme of each run of 2 × radius + 1 rows, found by doubling the run."""
    run, wanted = 1, 2 * radius + 1
    while run < wanted:
        shift = min(run, wanted - run)
        values = pick(values[:-shift], values[shift:])
        run += shift
    return values


def _is_light_on_dark(band: Image.Image) -> bool:
    """Whether the marks near the middle are light, as chalk is and pen in a dim photo is not."""
    small = band.resize(size_within(band.size, (512, 512)), BOX)
    grey = np.asarray(small)
    if np.quantile(grey, 0.25) >= 128:
        return False
    coarse = small.resize(size_within(small.size, (32, 32)), BOX)
    ground = coarse.filter(ImageFilter.MedianFilter(15))
    above = grey - np.asarray(ground.resize(small.size, Image.Resampling.BILINEAR), float)
    middle = np.outer(np.hanning(small.height), np.hanning(small.width))
    # A mark is both narrow and unlike the ground: neither a shadow's edge nor the hole in a 0.
    # The narrowest marks decide, since a broad patch may be a gap between pen and shadow.
    for widest in (WIDEST_STROKE / 12, WIDEST_STROKE / 4, WIDEST_STROKE):
        light, dark = (
            (middle * (np.minimum(unlike, _paper(side, widest) - side) - GRAIN).clip(0)).sum()
            for unlike, side in ((above, 255 - grey), (-above, grey))
        )
        if max(light, dark) > 3 * min(light, dark) + max(small.size) / 2:
            break
    return bool(light > dark)
