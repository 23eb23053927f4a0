"""Cut a region out of a picture, and fit a picture to a grid."""

import numpy as np
from PIL import Image

from sheetcnn.arrays import Array
from sheetcnn.network.preparation import Fit

BOX = Image.Resampling.BOX  # a cell is the plain average of its pixels, so pixel art stays exact


def crop(image: Image.Image, region: tuple[float, float, float, float]) -> Image.Image:
    """The part within left, top, right and bottom, in per cent; at least one pixel."""
    left, top, right, bottom = (
        round(share * side / 100) for share, side in zip(region, image.size * 2, strict=True)
    )
    left, top = min(left, image.width - 1), min(top, image.height - 1)
    part = Image.new(image.mode, (max(1, right - left), max(1, bottom - top)))
    part.paste(image, (-left, -top))  # Image.crop would apply Pillow's own size limit
    return part


def fit(band: Image.Image, size: tuple[int, int], how: Fit, paper: int | None = None) -> Array:
    """One band as a grid of this width and height, padded with `paper` or its border's grey."""
    width, height = size
    inner = size_within(band.size, size)
    if how == "stretch" or (how == "pad" and inner == size):
        return np.asarray(band.resize(size, BOX))
    if how == "crop":
        step = min(band.width / width, band.height / height)
        across, down = max(1, round(width * step)), max(1, round(height * step))
        left, top = (band.width - across) // 2, (band.height - down) // 2
        return np.asarray(band.resize(size, BOX, (left, top, left + across, top + down)))
    page = Image.new("L", size, border_grey(band) if paper is None else paper)
    page.paste(band.resize(inner, BOX), ((width - inner[0]) // 2, (height - inner[1]) // 2))
    return np.asarray(page)


def size_within(size: tuple[int, int], room: tuple[float, float]) -> tuple[int, int]:
    """The largest size in the same proportions that fits the room, to the nearest pixel."""
    scale = min(room[0] / size[0], room[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def border_grey(band: Image.Image) -> int:
    """The median of the outermost pixels."""
    w, h = band.size
    sides = ((0, 0, w, 1), (0, h - 1, w, h), (0, 0, 1, h), (w - 1, 0, w, h))
    edge = np.sort(np.concatenate([np.asarray(band.crop(side)).ravel() for side in sides]))
    return int(edge[edge.size // 2])


def border(grid: Array) -> Array:
    """The outermost cells."""
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
