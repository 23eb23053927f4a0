"""A lesson about detection: five boxes to practise on, beside the real detector."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.drawings.scenes import SQUARES, draw_chain, draw_scene
from sheetcnn.lessons.models.base import Choices, Model, Numbers
from sheetcnn.loading import load_network
from sheetcnn.network.model import INPUT, Detection, Network
from sheetcnn.pictures.pixels import read_pixels
from sheetcnn.reference.detection import detect, iou_table, suppress
from sheetcnn.reference.detector_training import precision_and_recall
from sheetcnn.reference.forward import forward
from sheetcnn.sheets.detection.overview import add_detector_overview
from sheetcnn.sheets.detection.practice import BOX_EDGES, LIMITS, SCORES, add_practice
from sheetcnn.sheets.detection.tables import THRESHOLDS, threshold_values
from sheetcnn.sheets.forward import Scene, add_stages
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table

_USUAL = Detection()
# A suppresses B, so that D survives; C only touches D; E scores too little.
_EDGES = [[0, 0, 5, 4], [1, 1, 6, 5], [2, 6, 6, 10], [3, 1, 7, 6], [7, 7, 10, 9]]
_SCORES = [0.95, 0.85, 0.8, 0.7, 0.3]
_TRIALS = 12


class DetectionModel(Model):
    """With `hold_back`, the detector lacks IoU and Suppression until every task is done."""

    network: Network

    def __init__(self, table: Table, choices: Choices) -> None:
        super().__init__(table, choices)
        self.network = choices.stored or load_network("detector")
        self.hold_back = table.flag("hold_back")

    def standard(self) -> Numbers:
        pixels = read_pixels("shapes", self.network.preparation)
        return {INPUT: pixels, BOX_EDGES: np.array(_EDGES), SCORES: np.array(_SCORES)}

    def _scene(self, rng: np.random.Generator) -> Array:
        """Three objects, apart, that are all found, and more than once."""
        while True:
            scene = draw_scene(rng)
            if len(scene.edges) < 3 or np.triu(iou_table(scene.edges), 1).any():
                continue
            maps = forward(self.network, scene.pixels)[-1]
            offered = detect(self.network, maps, suppressed=False)
            if len(offered) > 5 and precision_and_recall(self.network, [scene]) == (1, 1):
                return scene.pixels.astype(int)

    def variant(self, rng: np.random.Generator) -> Numbers:
        edges, scores = draw_chain(rng, _USUAL)
        return {INPUT: self._scene(rng), BOX_EDGES: edges, SCORES: scores}

    def trials(self, rng: np.random.Generator) -> list[Numbers]:
        """Boxes that all overlap, that miss along each axis, and that sit on the thresholds."""
        count, trials = len(_SCORES), []
        for trial in range(_TRIALS):
            starts = rng.uniform(1, 3, (count, 2))
            edges = np.c_[starts, starts + rng.uniform(3, 6, (count, 2))]
            if trial < 2:
                lanes = rng.permutation(count)[:, None] * SQUARES / count
                edges[:, trial::2] = lanes + np.sort(rng.uniform(0.1, 1.9, (count, 2)))
            scores = np.sort(rng.choice(range(20, 95), count, replace=False))[::-1] / 100
            limits = Detection(0.1, 0.99) if trial % 2 else Detection(0.1, 0.02)
            if trial == 2:
                limits = Detection(0.97, 0.99)
            elif trial >= _TRIALS - count:  # this box has exactly the least score and most IoU
                box = _TRIALS - 1 - trial
                edges[:box] += SQUARES * np.arange(box)[::-1, None]  # only the one above is near
                worst = suppress(edges, scores, np.zeros(count), Detection(0, 1)).rivals[box].max()
                limits = Detection(scores[box], worst)
            trials.append(
                {BOX_EDGES: edges, SCORES: scores, LIMITS: np.array(threshold_values(limits))}
            )
        return [*trials, trials[3] | {BOX_EDGES: trials[3][BOX_EDGES] / 10}]  # areas below 1

    def workbook(self, numbers: Numbers, undone: Collection[str] = ()) -> Workbook:
        assert self.network.detection
        usual = zip(THRESHOLDS, threshold_values(self.network.detection), strict=True)
        limits = Detection(*(float(numbers.get(name, value)) for name, value in usual))
        network, workbook = replace(self.network, detection=limits), Workbook()
        pixels = numbers.get(INPUT, np.full(network.input_shape, 255))
        stages = add_stages(workbook, Scene(network, pixels, palette=self.palette))
        suppressed = not (self.hold_back and undone)  # those sheets hold the tasks' formulas
        add_detector_overview(workbook, network, stages, worked_pair=False, suppressed=suppressed)
        limits = Detection(*numbers[LIMITS].tolist()) if LIMITS in numbers else _USUAL
        add_practice(workbook, numbers[BOX_EDGES], numbers[SCORES], limits, self.palette)
        for name in ("Pairs", "Practice", "Overview"):
            workbook.open_on(workbook.sheet(name))
        return workbook
