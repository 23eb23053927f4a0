"""Figures about backpropagation. Their examples are nobody's own numbers."""

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.figure import Figure, colours
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.relu import ReLU
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.network.model import Network, Weights
from sheetcnn.paper.drawing import Drawing, beside
from sheetcnn.paper.elements import number
from sheetcnn.paper.figures.axes import Axis
from sheetcnn.paper.figures.backward import backward_flow
from sheetcnn.paper.figures.grids import Arrow, Panel, RowItem, grid, outline, row
from sheetcnn.paper.figures.plot import Curve, Steps, plot
from sheetcnn.paper.shapes import Box, Pen
from sheetcnn.reference import layers
from sheetcnn.reference.descent import Run, chain, run_descent
from sheetcnn.reference.workings import winners
from sheetcnn.topics.backprop.tiny_cnn import one_step
from sheetcnn.topics.topic import Topic, as_numbers

# The smallest CNN: one pixel, a kernel of one weight, and one more weight.
_PIXEL, _KERNEL, _WEIGHT, _TARGET, _RATE = 3.0, 2.0, 0.5, 7.0, 0.2
_ONE_PATH = (
    Convolution("Output", "Kernel", 1, (1, 1)),
    ReLU("ReLU"),
    Flatten("Flatten"),
    Dense("Prediction", "Weights", 1),
)
# Its pixels and weights are larger than any pupil's, and its error is 1.
_EXAMPLE = as_numbers(
    {
        "Picture": [list(map(int, line)) for line in ("41032", "03514", "25140", "30253", "14302")],
        "Kernel": [[2, -1], [0, 1]],
        "Weights": [[3, -1], [5, 7]],
        "Target": 148,
        "Rate": 0,
    }
)
_CELL = 6.5


def _one_path(kernel: float = _KERNEL, steps: int = 0) -> Run:
    """Only the kernel learns, so that the steps stay on one curve."""
    weights = {
        "Output": Weights(np.full((1, 1, 1, 1), kernel)),
        "Prediction": Weights(np.full((1, 1), _WEIGHT)),
    }
    network = Network("one path", (1, 1, 1), _ONE_PATH, weights)
    pixel, target = np.full((1, 1, 1, 1), _PIXEL), np.full((1, 1), _TARGET)
    return run_descent(network, pixel, target, _RATE, steps, frozen="Prediction")


def _pair(*halves: Drawing) -> Drawing:
    """Side by side. An unseen box over each half keeps it in one piece in large print."""
    return beside(
        [each.plus([Box(0, 0, each.width, each.height, None, None)]) for each in halves], 12
    )


class ChainFigure(Figure, kind="chain-figure"):
    """The backward flow along one path. On the board, the gradient goes back a step at a time."""

    words_id = "backprop.chain_figure"

    def frames(self, topic: Topic) -> list[Drawing]:
        run, names = _one_path(), "kzayL"
        places = (1, 2, 4)  # of z, a and y among the run's values
        values = [_KERNEL, *(run.values[at].item() for at in places), run.losses.item()]
        gradients = [run.slopes["Output"].values.item()]
        gradients += [*(run.gradients[at].item() for at in places), 1]
        given = {"x": number(_PIXEL), "w": number(_WEIGHT), "t": number(_TARGET)}
        steps = [self.label(key, **given) for key in ("convolution", "relu", "dense", "loss")]
        slopes = [
            (f"∂{names[n + 1]}/∂{names[n]}", gradients[n] / gradients[n + 1]) for n in range(4)
        ]
        return [
            backward_flow(
                steps,
                list(zip(names, values, strict=True)),
                [(name, slope if n >= known else None) for n, (name, slope) in enumerate(slopes)],
                [(f"∂L/∂{names[n]}", gradients[n] if n >= known else None) for n in range(5)],
                forward_label=self.label("forward"),
                backward_label=self.label("backward"),
            )
            for known in reversed(range(5))
        ]

    def draw(self, topic: Topic) -> Drawing:
        return self.frames(topic)[-1]


class _Charts(Figure):
    """Side by side on paper. On the board each has a slide, so that its labels can be read."""

    def draw(self, topic: Topic) -> Drawing:
        return beside(self.frames(topic))


class DescentFigure(_Charts, kind="descent-figure"):
    """The example of chain-figure, stepping down its loss."""

    words_id = "backprop.descent_figure"

    def frames(self, topic: Topic) -> list[Drawing]:
        run, kernels = _one_path(steps=5), np.linspace(1, 7, 31)
        losses = np.array([_one_path(kernel).losses.item() for kernel in kernels])
        start = self.label("start", slope=number(run.slopes["Output"].values[0].item()))
        steps = Steps(run.weights["Output"].values.ravel(), run.losses, start)
        loss = Axis(self.label("loss"), (0, 12), (0, 4, 8, 12))
        downhill = plot(
            [Curve(kernels, losses, faint=True), steps],
            Axis(self.label("weight")),
            loss,
            title=self.label("curve", rate=_RATE),
            height=44,
        )
        history = Curve(np.arange(len(run.losses)), run.losses, dots=True)
        step, title = Axis(self.label("step"), ticks=history.x.tolist()), self.label("history")
        return [downhill, plot([history], step, loss, title=title, height=44)]


class WinnersFigure(Figure, kind="winners-figure"):
    """Forward and back through max pooling."""

    words_id = "backprop.winners_figure"

    def draw(self, topic: Topic) -> Drawing:
        run = one_step(_EXAMPLE)
        active, pooled = (run.values[at][0, 0] for at in (2, 3))
        _, rows, columns = winners(active, (2, 2), (2, 2))
        corners = [(2 * down, 2 * across) for down, across in np.ndindex(2, 2)]
        marks = [shape for at in corners for shape in outline(_CELL, at, (2, 2), Pen(0.3))]
        for place in zip(rows.ravel().tolist(), columns.ravel().tolist(), strict=True):
            marks += outline(_CELL, place, pen=Pen(0.8))

        def panel(maps: Array, key: str) -> Panel:
            cells = grid(maps[0], _CELL, palette=colours(topic))
            return Panel(
                cells.plus(marks) if maps.shape == active.shape else cells, self.label(key)
            )

        forward: list[RowItem] = [
            panel(active, "map"),
            Arrow(self.label("forward")),
            panel(pooled, "pool"),
        ]
        backward: list[RowItem] = [
            panel(run.gradients[3][0, 0], "pool_gradient"),
            Arrow(self.label("backward")),
            panel(run.gradients[2][0, 0], "map_gradient"),
        ]
        return _pair(row(forward, 2), row(backward, 2))


class SharingFigure(Figure, kind="sharing-figure"):
    """The pixels that one weight of a kernel meets as the kernel slides."""

    words_id = "backprop.sharing_figure"

    def draw(self, topic: Topic) -> Drawing:
        picture, kernel, cell = _EXAMPLE["Picture"], _EXAMPLE["Kernel"], 5.5
        side = len(picture) - len(kernel) + 1

        def met_by(place: tuple[int, int]) -> Drawing:
            weight = grid(kernel, _CELL, palette=None).plus(outline(_CELL, place, pen=Pen(0.8)))
            frame = outline(cell, place, (side, side), Pen(0.8))
            pixels = grid(picture, cell, palette=None).plus(frame)
            return row(
                [
                    Panel(weight, self.label("kernel")),
                    Arrow(self.label("meets")),
                    Panel(pixels, self.label("picture", count=side**2)),
                ],
                2,
            )

        return _pair(met_by((0, 0)), met_by((0, 1)))


class VanishingFigure(_Charts, kind="vanishing-figure"):
    """The sigmoid's slope, and a gradient going back through six sigmoids or six ReLUs."""

    words_id = "backprop.vanishing_figure"

    def frames(self, topic: Topic) -> list[Drawing]:
        sigmoid, scores, depth = Sigmoid("Sigmoid"), np.linspace(-6, 6, 61), 6
        values = layers.output(sigmoid, scores)
        (slopes,) = layers.input_gradients(sigmoid, scores, values, np.ones_like(scores))
        shape = plot(
            [
                Curve(scores, values, self.label("sigmoid")),
                Curve(scores, slopes, self.label("slope")),
            ],
            Axis(self.label("score")),
            Axis(self.label("value"), (0, 1), (0, 0.25, 0.5, 0.75, 1)),
            height=44,
        )
        left = [
            Curve(
                np.arange(depth + 1), chain(layer, 2, 1, depth)[1][::-1], self.label(key), dots=True
            )
            for key, layer in (("sigmoid", sigmoid), ("relu", ReLU("ReLU")))
        ]
        gradient = Axis(self.label("gradient"), log=True)
        return [shape, plot(left, Axis(self.label("layers")), gradient, height=44)]
