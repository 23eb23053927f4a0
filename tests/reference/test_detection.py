import numpy as np
import pytest

import sheetcnn
from sheetcnn.network.model import Detection
from sheetcnn.reference.detection import decode, iou, owners, rounded, suppress


def test_a_worked_box_on_a_picture_that_is_not_square():
    maps = np.zeros((7, 2, 3))
    maps[:, 1, 2] = 0.25, 0.5, 0.2, 0.4, 0.9, 0.3, 0.8
    boxes = decode(maps, (20, 60))
    assert boxes.edges[5].tolist() == [39, 11, 51, 19]
    assert (boxes.scores[5], boxes.classes[5]) == (0.72, 1)
    assert boxes.order.tolist() == [5, 0, 1, 2, 3, 4]
    assert owners(boxes.edges[5:], (20, 60), (2, 3)).tolist() == [[1, 2]]


def test_iou_is_what_counting_squares_gives():
    rng = np.random.default_rng(0)
    for _ in range(300):
        pair, covers = np.sort(rng.integers(0, 7, (2, 2, 2)), axis=1), np.zeros((2, 6, 6), bool)
        for cover, ((left, top), (right, bottom)) in zip(covers, pair, strict=True):
            cover[top:bottom, left:right] = True
        counted = covers.all(axis=0).sum() / max(1, covers.any(axis=0).sum())
        assert iou(*pair.reshape(2, 4)) == pytest.approx(counted)


def test_a_half_is_rounded_up_whichever_side_the_arithmetic_lands():
    halves = np.array([np.nextafter(0.3125, 0), 0.3125, np.nextafter(0.3125, 1)])
    assert rounded(halves).tolist() == [0.313] * 3


def test_a_dropped_box_drops_no_other_and_classes_do_not_meet():
    edges = np.array([[0, 0, 4, 4], [2, 0, 6, 4], [4, 0, 8, 4]])
    scores = np.array([0.9, 0.8, 0.7])
    assert suppress(edges, scores, np.zeros(3), Detection()).kept.tolist() == [1, 0, 1]
    assert suppress(edges, scores, np.array([0, 1, 1]), Detection()).kept.tolist() == [1, 1, 0]


def test_too_many_boxes_are_refused():
    with pytest.raises(sheetcnn.SheetcnnError, match="441 boxes"):
        decode(np.zeros((6, 21, 21)), (21, 21))
