"""Tell pen on paper from a photo of something else, in which dark streaks also pass for ink."""

import numpy as np
from PIL import Image

from sheetcnn.arrays import Array
from sheetcnn.reading.pictures.fitting import BOX, border, size_within
from sheetcnn.reading.pictures.ink import GRAIN, stroke_width, thicken
from sheetcnn.reading.pictures.marks import Mark

BOLDEST = 0.35  # a stroke's width over its digit's longer side
ROUGHEST = 0.02  # how much paper varies from place to place, as a share of the ink's contrast
CROPPED_SIDE = 240  # a closely cropped digit needs no more pixels than this


def is_pen_on_paper(digit: Mark, ink: Array, greys: Array) -> bool:
    """Strokes, on a ground that is smooth but for a few ruled lines or a shadow's edge."""
    width = stroke_width(digit.ink)
    if width > BOLDEST * digit.side or _has_blob(digit, width):
        return False
    margin = digit.side // 5
    corner = (digit.low - margin).clip(0)
    around = tuple(map(slice, corner, digit.high + margin))
    near, bare = greys[around].astype(np.float32), ~thicken(ink[around], int(width / 2) + 2)
    if not bare.any():
        return True  # it is cropped so closely that there is no ground to judge
    box = tuple(map(slice, digit.low - corner, digit.high - corner))
    darkest, pen = np.quantile(near[box][digit.ink], [0.1, 0.5])
    contrast = np.quantile(near[bare], 0.75) - pen

    # An object's outline passes for a stroke, but its body is as dark as ink, or at least darker
    # than the picture's border. A shadow would reach the border.
    outermost = np.quantile(border(greys), 0.05)
    body = bare[box] & (near[box] < max(1.2 * darkest + GRAIN, outermost - 0.15 * contrast))
    if body.sum() >= digit.ink.sum() / 5:
        return False
    if width > digit.side / 16 and not _has_even_edges(near[box], digit.ink):
        return False  # a thin line is spared, since pencil is grainy
    grain = min(_roughness(near, bare, 2), GRAIN)
    return bool(_roughness(near, bare, max(1, digit.side // 10)) <= ROUGHEST * contrast + grain)


def is_closely_cropped(band: Image.Image) -> bool:
    """Whether much of the picture is ink, within a border of bare ground."""
    greys = np.asarray(_small(band))
    is_dark = greys < np.quantile(greys, [0.02, 0.98]).mean()
    on_border = border(is_dark).mean()
    return bool(min(on_border, 1 - on_border) < 0.03 and abs(is_dark.mean() - on_border) > 0.1)


def with_margin(band: Image.Image) -> Image.Image:
    """The border is drawn out on every side."""
    return Image.fromarray(np.pad(np.asarray(_small(band)), CROPPED_SIDE // 2, "edge"))


def _small(band: Image.Image) -> Image.Image:
    how = BOX if max(band.size) > CROPPED_SIDE else Image.Resampling.BICUBIC
    return band.resize(size_within(band.size, (CROPPED_SIDE, CROPPED_SIDE)), how)


def _has_blob(digit: Mark, width: float) -> bool:
    """Whether some part is far broader than the strokes, as a silhouette's body is."""
    step = -(-digit.side // CROPPED_SIDE)
    radius = round(max(1.25 * width, digit.side / 10) / step)
    return not thicken(~np.pad(digit.ink[::step, ::step], 1), radius).all()


def _has_even_edges(greys: Array, ink: Array) -> bool:
    """A pen's edge is about as sharp all the way round; shading fades out on one side."""
    edge = ink & thicken(~ink, 1)
    if min(ink.shape) < 2 or not edge.any():
        return True
    slopes = np.hypot(*np.gradient(np.log(greys + 16)))  # logarithms, so that shadow is no matter
    soft, sharp = np.quantile(slopes[edge], [0.25, 0.75])
    return bool(soft >= 0.45 * sharp)


def _roughness(greys: Array, bare: Array, step: int) -> float:
    """The usual change between bare places `step` apart, leaving aside a steady fall of light."""
    changes = [
        (grid[step:] - grid[:-step])[mask[step:] & mask[:-step]]
        for grid, mask in ((greys, bare), (greys.T, bare.T))
    ]
    uneven = [abs(change - np.median(change)) for change in changes if change.size]
    return float(np.quantile(np.concatenate(uneven), 0.6)) if uneven else 0.0
