"""From a detector's maps to the boxes that it keeps: decode, rank, IoU and suppression.

Every number that is compared is first rounded as the sheets round it, so that the last bit of
a sum decides nothing.
"""

from dataclasses import dataclass

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_BOXES
from sheetcnn.network.checks import BOX_MAPS
from sheetcnn.network.model import Detection, Network

PLACES = 3  # decimals of the network's numbers, of a score and of an IoU that is compared
EDGE_PLACES = 1  # decimals of a pixel
NUDGE = 1e-9  # sends an exact half upwards, whichever side of it the arithmetic lands


@dataclass(frozen=True, eq=False)
class Boxes:
    """One for each cell of the grid, in reading order."""

    grid: tuple[int, int]  # rows and columns
    picture: tuple[int, int]  # the same, in pixels
    numbers: Array  # (boxes, maps): x, y, w, h, confidence and each class's probability
    centres: Array  # (boxes, 2): across and down, in pixels
    edges: Array  # (boxes, 4): left, top, right and bottom, in pixels
    classes: Array
    scores: Array

    @property
    def order(self) -> Array:
        """The best score first; of equal scores, the earlier cell."""
        return np.argsort(-self.scores, kind="stable")


@dataclass(frozen=True, eq=False)
class Suppression:
    """What becomes of boxes that are in rank order."""

    confident: Array
    rivals: Array  # [i, j]: the IoU of i with j, if j is better, kept and of the same class
    kept: Array


@dataclass(frozen=True)
class Found:
    label: str
    score: float
    edges: tuple[float, float, float, float]


def rounded(values: Array, places: int = PLACES) -> Array:
    return np.asarray(np.round(values + NUDGE, places) + 0.0)


def decode(maps: Array, picture: tuple[int, int]) -> Boxes:
    """x and y are shares of the cell; w and h are shares of the picture."""
    _, rows, columns = maps.shape
    if rows * columns > MAX_BOXES:
        raise SheetcnnError(
            f"The detector's {rows}×{columns} grid gives {rows * columns:,} boxes, and the limit "
            f"is {MAX_BOXES:,}. Use a smaller input or more pooling."
        )
    numbers = rounded(maps.reshape(len(maps), -1).T)
    row, column = np.divmod(np.arange(rows * columns), columns)
    size = np.array(picture[::-1])
    centres = (np.c_[column, row] + numbers[:, :2]) * size / (columns, rows)
    halves = numbers[:, 2:4] * size / 2
    edges = rounded(np.c_[centres - halves, centres + halves], EDGE_PLACES)
    chances = numbers[:, BOX_MAPS:]
    scores = rounded(numbers[:, BOX_MAPS - 1] * chances.max(axis=1))
    return Boxes((rows, columns), picture, numbers, centres, edges, chances.argmax(axis=1), scores)


def owners(edges: Array, picture: tuple[int, int], grid: tuple[int, int]) -> Array:
    """The row and column, from 0, of the cell that holds each box's centre."""
    centres = (edges[:, 1::-1] + edges[:, :1:-1]) / 2
    return np.asarray(centres * grid // picture, dtype=int)


def areas(edges: Array) -> Array:
    return np.asarray((edges[..., 2:] - edges[..., :2]).prod(axis=-1))


def overlap_sides(one: Array, other: Array) -> Array:
    """The width and height of what two boxes share; 0 along an axis on which they miss."""
    ends = np.minimum(one[..., 2:], other[..., 2:])
    return np.asarray((ends - np.maximum(one[..., :2], other[..., :2])).clip(0))


def iou(one: Array, other: Array) -> Array:
    """Intersection over union, which is 0 if neither box has any area."""
    shared = overlap_sides(one, other).prod(axis=-1)
    union = areas(one) + areas(other) - shared
    return np.where(union > 0, shared / np.where(union > 0, union, 1), 0.0)


def iou_table(edges: Array) -> Array:
    return iou(edges[:, None], edges[None])


def suppress(
    edges: Array, scores: Array, classes: Array, limits: Detection, exact: bool = False
) -> Suppression:
    """Go down the ranking. Only a box that was kept can drop another, and only of its class.

    With `exact`, IoUs are compared without being rounded.
    """
    table = iou_table(edges) if exact else rounded(iou_table(edges))
    confident = scores >= limits.confidence
    rivals, kept = np.zeros_like(table), np.zeros_like(confident)
    for box in range(len(edges)):
        rivals[box] = table[box] * (kept & (classes == classes[box]))
        kept[box] = confident[box] and rivals[box].max() <= limits.overlap
    return Suppression(confident, rivals, kept)


def ranked_suppression(boxes: Boxes, limits: Detection) -> Suppression:
    order = boxes.order
    return suppress(boxes.edges[order], boxes.scores[order], boxes.classes[order], limits)


def detect(network: Network, maps: Array, suppressed: bool = True) -> list[Found]:
    """The boxes that are kept, best first; or, before suppression, all that score enough."""
    assert network.detection
    _, height, width = network.input_shape
    boxes = decode(maps, (height, width))
    fate = ranked_suppression(boxes, network.detection)
    return [
        Found(
            network.labels[boxes.classes[box]],
            float(boxes.scores[box]),
            tuple(boxes.edges[box].tolist()),
        )
        for box in boxes.order[fate.kept if suppressed else fate.confident]
    ]
