"""Figures about learning kernels. Their run sorts slanting stripes, which no pupil's does."""

from typing import Literal

import numpy as np

from sheetcnn.exercises.figure import Figure
from sheetcnn.paper.drawing import Drawing
from sheetcnn.paper.figures.axes import Axis
from sheetcnn.paper.figures.grids import Panel, row, thumbnail
from sheetcnn.paper.figures.kernels import kernels
from sheetcnn.paper.figures.plot import Curve, plot
from sheetcnn.reference.descent import Run
from sheetcnn.topics.kernel_learning.experiments import LEARN, TRANSFER
from sheetcnn.topics.kernel_learning.steps import SIDE
from sheetcnn.topics.kernel_learning.topic import SHARED
from sheetcnn.topics.topic import Topic, as_numbers

_ROWS, _COLUMNS = np.indices((SIDE, SIDE))
_SLANTING = np.array(
    [np.where((_ROWS + way * _COLUMNS) % 3 == at, 1.0, -1.0) for way in (-1, 1) for at in range(3)]
)
# One random start, kept because its stripes end up through the middle, where they are easy to see.
_START = np.array([[1, -3, 1, 1, 3, -3, 3, -3, -1], [-1, -3, -1, -3, 1, 1, 3, -1, 3]]) / 10
_NEGATIVES_DARK = ("909090", "FFFFFF")  # as in the pictures, so that the likeness shows in grey


def _slanting_run() -> Run:
    own = {"Learn pictures": _SLANTING, "Learn weights": [-0.3, 0.3]}
    return LEARN.run(SHARED | as_numbers(own), _START)


class PicturesFigure(Figure, kind="training-figure"):
    """The pictures that the sheet Learn or Transfer learns from, with their labels."""

    words_id = "kernel_learning.pictures_figure"

    sheet: Literal["Learn", "Transfer"] = "Learn"

    def draw(self, topic: Topic) -> Drawing:
        classes = (LEARN if self.sheet == LEARN.name else TRANSFER).classes
        pictures, labels = SHARED[f"{self.sheet} pictures"], SHARED[f"{self.sheet} labels"]
        return row(
            [
                Panel(thumbnail((picture + 1) / 2, 14, white=1), classes[int(label)])
                for picture, label in zip(pictures, labels, strict=True)
            ],
            9,
        )


class LearntFigure(Figure, kind="learnt-figure"):
    """Two kernels before and after learning. On the board, they learn a few steps at a time."""

    words_id = "kernel_learning.learnt_figure"

    def frames(self, topic: Topic) -> list[Drawing]:
        run = _slanting_run()
        learnt = run.weights["Output"].values[:, :, 0]
        averages = run.values[3].reshape(len(learnt), len(_SLANTING), -1)
        return [
            kernels(
                learnt[0],
                learnt[step],
                (_SLANTING[averages[step].argmax(axis=0)] + 1) / 2,
                headings=[self.label(key, step=step) for key in ("before", "after", "picture")],
                arrow_label=self.label("arrow"),
                names=[self.label("kernel", number=n) for n in (1, 2)],
                like=learnt,
                palette=_NEGATIVES_DARK,
            )
            for step in (5, 10, LEARN.steps)
        ]

    def draw(self, topic: Topic) -> Drawing:
        return self.frames(topic)[-1]


class LossFigure(Figure, kind="learning-loss-figure"):
    """The loss curve of the run in learnt-figure."""

    words_id = "kernel_learning.loss_figure"

    def draw(self, topic: Topic) -> Drawing:
        curve = Curve(np.arange(LEARN.steps + 1), _slanting_run().losses, dots=True)
        axes = Axis(self.label("step")), Axis(self.label("loss"), (0, 5))
        return plot([curve], *axes, width=110, height=40)
