"""Two kernels and a dense layer trained on a few pictures: every step, as a band of rows.

The pictures lie side by side with blank gaps, and so do their gradients. One SUMPRODUCT along
such a row therefore adds a weight's gradient up over all the pictures.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution, convolution_learn
from sheetcnn.layers.dense import Dense, dense
from sheetcnn.layers.global_pool import GlobalPool, global_pool
from sheetcnn.layers.pool import average_pool_back
from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.layers.sigmoid import Sigmoid, sigmoid
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference.descent import STOP_LOSS, Run
from sheetcnn.reference.workings import log_losses
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.look import Palette
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import IF, SUM, SUMPRODUCT
from sheetcnn.spreadsheet.workbook import Block, ColourScale, Sheet
from sheetcnn.topics.panel import NUMBER, with_decimals
from sheetcnn.words import entry, words

SIDE, SIZE, KERNELS = 5, (3, 3), 2
PITCH = SIDE + 1  # columns from one picture to the next
STEP_ROWS = 36
_LAYERS = (
    Convolution("Output", "Kernels", KERNELS, SIZE),
    ReLU("ReLU"),
    GlobalPool("Average"),
    Dense("Score", "Weights", 1),
    Sigmoid("Chance"),
)
_TOP, _WEIGHTS_LEFT, _NAMES_LEFT, _MAPS_LEFT = 2, 1, 5, 6
# Where each thing starts within a step's band.
_OUTPUT, _RELU, _AVERAGE, _SCORE, _CHANCE, _LOSS = 1, 9, 17, 19, 20, 21
_ERROR, _GRAD_AVERAGE, _GRAD_OUTPUT = 23, 24, 27
_BACKWARD_ROWS = (_LOSS, _ERROR, _GRAD_AVERAGE, _GRAD_AVERAGE + 1, _GRAD_OUTPUT, _GRAD_OUTPUT + 4)
# The rows that have labels: beside the weights, and beside the pictures' columns.
_LABELLED = {
    "forward": (
        (_OUTPUT, _OUTPUT + 4, _AVERAGE, _AVERAGE + 1, _SCORE),
        (_OUTPUT, _OUTPUT + 4, _RELU, _RELU + 4, _AVERAGE, _AVERAGE + 1, _SCORE, _CHANCE),
    ),
    "backward": ((_RELU, _RELU + 1, *_BACKWARD_ROWS), _BACKWARD_ROWS),
}
_STYLE = with_decimals(2, 8)


def stripe_network(kernels: Array, weights: Array, bias: Array) -> Network:
    both = {
        "Output": Weights(kernels.reshape(KERNELS, 1, *SIZE)),
        "Score": Weights(weights.reshape(1, KERNELS), bias.reshape(1)),
    }
    return Network("stripes", (1, SIDE, SIDE), _LAYERS, both)


class WeightCells(NamedTuple):
    """The cells of the three kinds of weight."""

    kernels: Cells
    weights: Cells
    bias: Cells


def weight_parts(weights: dict[str, Weights]) -> tuple[Array, Array, Array]:
    """The kernels, dense weights and bias, in the order of `WeightCells`."""
    return weights["Output"].values, weights["Score"].values, np.asarray(weights["Score"].bias)


class Bands:
    """A band of rows for each step, with a column for each picture. Steps are the first axis."""

    def __init__(self, sheet: Sheet, steps: int, pictures: int, palette: Palette) -> None:
        self.sheet = sheet
        self.corners = sheet.at(_TOP, 0).shifted(np.arange(steps) * STEP_ROWS, 0)
        self.lefts = _MAPS_LEFT + PITCH * np.arange(pictures)
        self.weights = WeightCells(
            self.kernels(_OUTPUT), self.pair(_AVERAGE), self.single(_SCORE)[:, None]
        )
        sheet.widths |= dict.fromkeys(range(self.lefts[-1] + PITCH), 9.5)
        gaps = [4, *(self.lefts[:, None] + np.arange(SIZE[1], PITCH)).ravel().tolist()]
        sheet.widths |= dict.fromkeys(gaps, 1.5) | {0: 27, 1: 12, 2: 12, 3: 12, _NAMES_LEFT: 27}
        stops = (-1.5, palette.negative), (0, look.WHITE), (1.5, palette.positive)
        sheet.rules += [ColourScale(self.weights.kernels[n].whole(), stops) for n in range(steps)]
        titles = [words("kernel_learning.steps.picture", number=n + 1) for n in range(pictures)]
        sheet.add(self.each(0), titles, replace(look.CAPTION, shrink=False))

    def single(self, row: int) -> Cells:
        """One cell in each band, among the weights."""
        return self.corners.shifted(row, _WEIGHTS_LEFT)

    def pair(self, row: int) -> Cells:
        return self.single(row)[:, None, None].shifted(np.arange(KERNELS), 0)

    def each(self, row: int) -> Cells:
        """One cell in each band for each picture."""
        return self.corners[:, None].shifted(row, self.lefts)

    def each_pair(self, row: int) -> Cells:
        return self.each(row)[..., None].shifted(np.arange(KERNELS), 0)

    def maps(self, row: int, corners: Cells | None = None) -> Cells:
        kernel, down, across = np.indices((KERNELS, *SIZE))
        corners = self.each(0) if corners is None else corners
        return corners[..., None, None, None].shifted(row + 4 * kernel + down, across)

    def kernels(self, row: int) -> Cells:
        return self.maps(row, self.single(0))[:, :, None]

    def add(self, name: str, cells: Cells, values: Array, formula: Formula) -> Cells:
        name = f"{self.sheet.name} {name}"
        self.sheet.add(cells, values.reshape(cells.shape), _STYLE, formula, name=name)
        return cells

    def label_rows(self, way: str) -> None:
        labels, style = entry(f"kernel_learning.steps.{way}"), replace(look.LABEL, align="right")
        for left, rows, shown in zip((0, _NAMES_LEFT), _LABELLED[way], labels, strict=True):
            self.sheet.add(self.corners[:, None].shifted(np.array(rows), left), shown, style)

    def forward(self, pictures: Cells, values: list[Array]) -> Cells:
        """Adds the forward pass of each picture with each band's weights. Returns the chances."""
        self.label_rows("forward")
        kernels, weights, bias = (part[:, None] for part in self.weights)
        convolved = convolution(pictures, kernels, None, (1, 1))
        output = self.add("Output", self.maps(_OUTPUT), values[1], convolved)
        active = self.add("ReLU", self.maps(_RELU), values[2], relu(output))
        pooled = global_pool(active, "average")
        average = self.add("Average", self.each_pair(_AVERAGE), values[3], pooled)
        weighed = dense(average, weights, bias)
        score = self.add("Score", self.each(_SCORE)[..., None], values[4], weighed)
        return self.add("Chance", self.each(_CHANCE), values[5], sigmoid(score[..., 0]))


@dataclass(frozen=True, eq=False)
class RunStart:
    """The cells that a run starts from."""

    pictures: Cells  # (pictures, 1, rows, columns), `PITCH` apart
    labels: Block
    start: WeightCells
    rate: Cells
    frozen: Block


def add_training(bands: Bands, settings: RunStart, run: Run) -> tuple[Cells, Cells]:
    """Returns the chances and the loss, at every step."""
    sheet, now, labels = bands.sheet, bands.weights, settings.labels.cells.fixed(columns=False)
    steps = np.arange(len(run.losses))
    titles = [words("kernel_learning.steps.step", step=step) for step in steps]
    sheet.add(bands.corners, titles, replace(look.HEADING, fill=look.GOLD))
    bands.label_rows("backward")
    chance = bands.forward(settings.pictures, run.values)

    scores, targets = run.values[4][..., 0], np.asarray(settings.labels.values)
    losses = log_losses(scores, targets)
    each_loss = loss_rules.log_loss_of_score(bands.each(_SCORE), labels)
    each = bands.add("Losses", bands.each(_LOSS), losses, each_loss)
    loss = bands.add("Loss", bands.single(_LOSS), run.losses, SUM(each.span(-1)))
    error = bands.add(
        "Error", bands.each(_ERROR), run.gradients[4], loss_rules.loss_back(chance, labels)
    )
    weighed = error[..., None] * now.weights.fixed(rows=False)
    at_average = bands.add(
        "Grad Average", bands.each_pair(_GRAD_AVERAGE), run.gradients[3], weighed
    )
    share = average_pool_back(at_average.fixed()[..., None, None], SIZE)
    passed = relu_back(bands.maps(_OUTPUT), share)
    at_output = bands.add("Grad Output", bands.maps(_GRAD_OUTPUT), run.gradients[1], passed)

    width = PITCH * (len(bands.lefts) - 1)
    strip = settings.pictures[0, :, :, :1].shifted(0, np.arange(width + SIDE))
    gradient_strip = at_output[:, 0, :, :, :1].shifted(0, np.arange(width + SIZE[1]))
    slope_rules = (
        convolution_learn(strip, gradient_strip, SIZE),
        SUMPRODUCT(bands.each_pair(_AVERAGE).span(1)[:, None], error.span(1)[:, None, None]),
        SUM(error.span(1)[:, None]),
    )
    slopes = bands.kernels(_GRAD_OUTPUT), bands.pair(_GRAD_AVERAGE), bands.single(_ERROR)[:, None]

    rate, kernel_rate = bands.single(_RELU), bands.single(_RELU + 1)
    style = replace(NUMBER, size=8)
    sheet.add(rate, run.rates, style, IF(loss > STOP_LOSS, 0, settings.rate))
    unless_frozen = IF(settings.frozen.cells.fixed().equals(1), 0, rate)
    sheet.add(kernel_rate, run.rates * (settings.frozen.values != 1), style, unless_frozen)
    values, slope_values = weight_parts(run.weights), weight_parts(run.slopes)
    for n, name in enumerate(("Kernels", "Weights", "Bias")):
        cells = now[n]
        bands.add(f"Grad {name}", slopes[n], slope_values[n], slope_rules[n])
        bands.add(f"First {name}", cells[0], values[n][0], settings.start[n])
        own_rate = (rate if n else kernel_rate)[:-1].reshape(-1, *[1] * (values[n].ndim - 1))
        moved = loss_rules.descend(cells[:-1], slopes[n][:-1], own_rate.fixed())
        bands.add(name, cells[1:], values[n][1:], moved)
    return chance, loss
