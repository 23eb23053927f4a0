from dataclasses import replace

import numpy as np
import pytest

import sheetcnn
from sheetcnn.network.model import Detection, Weights
from sheetcnn.reference.detection import detect
from sheetcnn.topics.detection.scenes import LABELS, draw_objects, draw_scenes
from sheetcnn.topics.detection.training import detection_loss, precision_and_recall, targets_for


@pytest.fixture(scope="module")
def detector():
    return sheetcnn.load_network("detector")


def test_the_targets_decode_to_the_true_boxes(detector):
    scene = draw_objects(np.array([[1.5, 2, 12, 11], [15, 9, 24, 21]]), np.array([2, 0]), [0, 0])
    found = detect(detector, targets_for(scene, (8, 7, 7)).astype(float))
    assert [each.label for each in found] == ["triangle", "ring"]
    assert np.array([each.edges for each in found]) == pytest.approx(scene.edges)


def test_the_loss_has_the_gradient_that_it_claims():
    rng = np.random.default_rng(1)
    logits, targets, way = rng.normal(size=(2, 8, 3, 3)), *rng.random((2, 2, 8, 3, 3))
    ahead, behind = (detection_loss(logits + step * way, targets)[0] for step in (1e-5, -1e-5))
    slope = (detection_loss(logits, targets)[1] * way).sum()
    assert (ahead - behind) / 2e-5 == pytest.approx(slope, rel=1e-6)


def test_precision_and_recall_on_500_unseen_scenes(detector):
    scenes = draw_scenes(500, seed=3)
    assert detector.labels == LABELS
    assert {len(scene.edges) for scene in scenes} == {0, 1, 2, 3}
    assert min(precision_and_recall(detector, scenes)) >= 0.9


def test_the_score_counts_duplicates_wrong_classes_and_misses(detector):
    scenes = draw_scenes(30, seed=4)
    precision, recall = precision_and_recall(replace(detector, detection=Detection(0.5, 1)), scenes)
    assert precision < 0.6 and recall > 0.9
    renamed = [replace(scene, classes=(scene.classes + 1) % 3) for scene in scenes]
    assert max(precision_and_recall(detector, renamed)) < 0.1
    blind = {**detector.weights, "Conv4": Weights(detector.weights["Conv4"].values * 0)}
    assert precision_and_recall(replace(detector, weights=blind), scenes)[1] == 0
