"""Figures about fitting: a line's errors, steps down the loss, and the log loss."""

from typing import Annotated

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.figure import Figure
from sheetcnn.exercises.item import LARGEST, TypedNumbers, between
from sheetcnn.network.model import Weights
from sheetcnn.paper.drawing import Drawing, beside
from sheetcnn.paper.elements import number
from sheetcnn.paper.figures.axes import Axis
from sheetcnn.paper.figures.plot import Curve, Mark, Plotted, Points, Steps, plot, plots
from sheetcnn.reference.descent import Run, run_descent
from sheetcnn.reference.forward import forward_batch
from sheetcnn.reference.workings import log_losses
from sheetcnn.topics.regression.fitting import LINE, LOGISTIC, Fit
from sheetcnn.topics.topic import Topic

_HEIGHT = 50


class _FitFigure(Figure):
    """Some points, and a model with the weight `w` and the bias `b`."""

    x: TypedNumbers
    y: TypedNumbers
    w: float
    b: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if np.ptp(self.x) == 0:
            raise self.table.wrong("x", "two or more different numbers")
        if self.y.size != self.x.size:
            raise self.table.wrong("y", "a number for each x")

    def heights(self, fit: Fit, xs: Array) -> Array:
        return forward_batch(fit.network(self.w, self.b), xs.reshape(-1, 1))[-1][:, 0]

    def descend(self, w: float, rate: float, steps: int) -> Run:
        """Only w moves: the bias is taken off the targets, and the line has none."""
        line = LINE.network(w, None)
        return run_descent(line, self.x.reshape(-1, 1), self.y.reshape(-1, 1) - self.b, rate, steps)

    def loss_curve(self, reached: Array) -> tuple[Array, Array]:
        """The loss against w, on both sides of its lowest point and a little past `reached`."""
        best = np.linalg.lstsq(self.x.reshape(-1, 1), self.y.ravel() - self.b)[0].item()
        ws = best + np.linspace(-1.2, 1.2, 41) * (np.abs(reached - best).max() or 1)
        return ws, np.array([self.descend(w, 0, 0).losses[0] for w in ws])


def _along_steps(history: dict[str, Weights]) -> Array:
    return history["Score"].values.ravel()


class LineFigure(_FitFigure, kind="line-figure"):
    """A line with its errors, beside the loss at every w with its tangent at this one."""

    words_id = "regression.line_figure"

    def draw(self, topic: Topic) -> Drawing:
        x, y, run = self.x.ravel(), self.y.ravel(), self.descend(self.w, 0, 0)
        ends = np.array([min(0, x.min()), x.max() + np.ptp(x) / 3])
        line = Curve(ends, self.heights(LINE, ends), self.label("line"))
        errors = self.label("error")
        data = Points(x, y, errors_to=self.heights(LINE, x), errors_label=errors)
        loss, slope = run.losses[0], _along_steps(run.slopes)[0]
        said = self.label("here", loss=number(loss), slope=number(slope))
        here = Mark(self.w, loss, said, slope=slope)
        curve = Curve(*self.loss_curve(np.array([self.w, self.w + (0.5 if slope > 0 else -0.5)])))
        title = self.label("fit", w=number(self.w), b=number(self.b))
        on_data = Axis(self.label("x")), Axis(self.label("y"))
        on_loss = Axis(self.label("w")), Axis(self.label("loss"))
        return beside(
            [
                plot([line, data], *on_data, title=title, height=_HEIGHT),
                plot([curve, here], *on_loss, title=self.label("curve"), height=_HEIGHT),
            ]
        )


class RatesFigure(_FitFigure, kind="rates-figure"):
    """Steps on the loss curve, in a plot for each rate. On the board they come one at a time."""

    words_id = "regression.rates_figure"

    rates: TypedNumbers
    steps: Annotated[int, between(1, 10)] = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rates.size > 3 or self.rates.min() <= 0:
            raise self.table.wrong("rates", "one to three numbers above 0")

    def frames(self, topic: Topic) -> list[Drawing]:
        with np.errstate(over="ignore", invalid="ignore"):
            runs = [self.descend(self.w, rate, self.steps) for rate in self.rates.flat]
        if not all((run.losses <= LARGEST * max(run.losses[0], 1)).all() for run in runs):
            raise self.table.wrong("rates", "smaller ones, since the loss grows too large to plot")
        paths = [(_along_steps(run.weights), run.losses) for run in runs]
        ws, losses = self.loss_curve(np.concatenate([path for path, _ in paths]))
        titles = [self.label("rate", rate=number(rate, 6)) for rate in self.rates.flat]
        across = Axis(self.label("w"), (ws[0], ws[-1]))
        up = Axis(self.label("loss"), (0, losses.max()))

        def frame(count: int) -> Drawing:
            curve, start = Curve(ws, losses, faint=True), self.label("start")
            panels: list[tuple[str, list[Plotted]]] = [
                (title, [curve, Steps(path[:count], heights[:count], start)])
                for title, (path, heights) in zip(titles, paths, strict=True)
            ]
            return plots(panels, across, up, height=_HEIGHT)

        return [frame(taken + 1) for taken in range(self.steps + 1)]

    def draw(self, topic: Topic) -> Drawing:
        return self.frames(topic)[-1]


class LogisticFigure(_FitFigure, kind="logistic-figure"):
    """A logistic curve through yes-or-no points, beside the log loss of each probability."""

    words_id = "regression.logistic_figure"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not np.isin(self.y, (0, 1)).all():
            raise self.table.wrong("y", "0 or 1 for each x")

    def draw(self, topic: Topic) -> Drawing:
        x, y = self.x.ravel(), self.y.ravel()
        xs = np.linspace(x.min() - np.ptp(x) / 8, x.max() + np.ptp(x) / 8, 61)
        model: list[Plotted] = [Curve(xs, self.heights(LOGISTIC, xs)), Points(x, y)]
        scores = np.linspace(-4, 4, 61)
        chances = forward_batch(LOGISTIC.network(1, 0), scores[:, None])[-1][:, 0]
        losses = [
            Curve(chances, log_losses(scores, np.array(target)), self.label("target", y=target))
            for target in (1, 0)
        ]
        on_data = Axis(self.label("x")), Axis(self.label("y"), (-0.1, 1.1), (0, 0.5, 1))
        on_loss = Axis(self.label("chance"), (0, 1)), Axis(self.label("loss"), (0, 4))
        return beside(
            [
                plot(model, *on_data, title=self.label("fit"), height=_HEIGHT),
                plot(losses, *on_loss, title=self.label("cost"), height=_HEIGHT),
            ]
        )
