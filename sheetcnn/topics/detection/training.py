"""The targets, loss and score with which the built-in detector is trained."""

from collections.abc import Sequence

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.network.checks import BOX_MAPS
from sheetcnn.network.model import Network
from sheetcnn.reference.detection import detect, iou
from sheetcnn.reference.forward import forward
from sheetcnn.reference.layers import sigmoid
from sheetcnn.topics.detection.scenes import LabelledScene

_MAP_WEIGHTS = (3, 3, 30, 30)  # of x, y, w and h, in the loss
_OWNER, _NEIGHBOUR = 0.97, 0.85  # the most confidence that each is taught
_CONFIDENCE = BOX_MAPS - 1
_LEAST_IOU = 0.5  # of a box with the object that it covers


def targets_for(scene: LabelledScene, shape: Shape) -> Array:
    """The maps that the detector is taught to give.

    The cell that holds an object's centre owns it. The cells around learn the nearest box that
    they can give, with less confidence, which falls to 0 over the length of a cell.
    """
    maps, size = np.zeros(shape, np.float32), np.array(scene.pixels.shape[:0:-1])
    corners = np.indices(shape[1:])[::-1]
    for edges, number in zip(scene.edges, scene.classes, strict=True):
        offsets = ((edges[:2] + edges[2:]) / 2 / size * shape[:0:-1])[:, None, None] - corners
        wanted = np.zeros_like(maps)
        wanted[:2] = offsets.clip(0, 1)
        wanted[2:4] = ((edges[2:] - edges[:2]) / size)[:, None, None]
        away = np.hypot(*(offsets - wanted[:2]))
        wanted[_CONFIDENCE] = np.where(away > 0, _NEIGHBOUR * (1 - away), _OWNER)
        wanted[BOX_MAPS + number] = 1
        maps = np.where(wanted[_CONFIDENCE] > maps[_CONFIDENCE], wanted, maps)
    return maps


def detection_loss(logits: Array, targets: Array) -> tuple[float, Array]:
    """Log loss on every map. A cell's box and class count as much as it should be confident."""
    weights = np.repeat(targets[:, [_CONFIDENCE]], targets.shape[1], axis=1)
    weights[:, :_CONFIDENCE] *= np.array(_MAP_WEIGHTS, weights.dtype)[:, None, None]
    weights[:, _CONFIDENCE] = 2
    each = np.logaddexp(0, logits) - targets * logits
    return float((weights * each).sum()), weights * (sigmoid(Sigmoid(""), logits) - targets)


def precision_and_recall(network: Network, scenes: Sequence[LabelledScene]) -> tuple[float, float]:
    """A box is right if it covers an object of its class that no better box has found."""
    right = reported = 0
    for scene in scenes:
        unfound = [network.labels[number] for number in scene.classes]
        for found in detect(network, forward(network, scene.pixels)[-1]):
            fits = iou(scene.edges, np.array(found.edges)) * [n == found.label for n in unfound]
            reported += 1
            if fits.max(initial=0) >= _LEAST_IOU:
                unfound[fits.argmax()] = ""
                right += 1
    return right / max(reported, 1), right / max(sum(len(scene.edges) for scene in scenes), 1)
