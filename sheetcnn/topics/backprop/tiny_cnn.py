"""One step of learning through a CNN small enough for paper, and a check by nudging a weight."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.convolution import Convolution, convolution, convolution_learn
from sheetcnn.layers.dense import Dense, dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.pool import Pool, pool, winner
from sheetcnn.layers.relu import ReLU, relu, relu_back
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference import workings
from sheetcnn.reference.descent import Run, run_descent
from sheetcnn.sheets import look, loss_rules, words
from sheetcnn.sheets.gradients import addresses, pool_rule
from sheetcnn.sheets.layout import heading, text
from sheetcnn.sheets.look import HEADING, LABEL, NOTE, RESULT, Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import CHOOSE, COUNT, IF
from sheetcnn.spreadsheet.workbook import Allowed, Style, Workbook
from sheetcnn.topics.panel import NUMBER, RULE, SMALL_NUMBERS, Panel, first_true, fixed

SIDE = 5
FELL, ROSE = "The loss has fallen.", "The loss has not fallen: try another learning rate."
_POOL = Pool("Pool")
_LAYERS = (
    Convolution("Output", "Kernel", 1, (2, 2)),
    ReLU("ReLU"),
    _POOL,
    Flatten("Flatten"),
    Dense("Prediction", "Weights", 1),
)
# Each grid's first column, how many it has and their width. A gap follows it.
_COLUMNS = {
    "Picture": (0, 5, 8.5),
    "Kernel": (6, 2, 14),
    "Output": (9, 4, 12),
    "ReLU": (14, 4, 12),
    "Pool": (19, 2, 14),
    "Weights": (22, 2, 14),
    "Prediction": (25, 1, 25),
    "Loss": (27, 1, 25),
}
_FORWARD, _BACKWARD, _AGAIN = 3, 11, 18  # the rows of the captions
_STAGE = replace(HEADING, colour=look.BLUE)
_BIG = replace(RESULT, fill=look.GOLD)


def tiny_network(kernel: Array, weights: Array) -> Network:
    both = {"Output": kernel.reshape(1, 1, 2, 2), "Prediction": weights.reshape(1, 4)}
    return Network("tiny", (1, SIDE, SIDE), _LAYERS, {n: Weights(w) for n, w in both.items()})


def one_step(numbers: Mapping[str, Array]) -> Run:
    return run_descent(
        tiny_network(numbers["Kernel"], numbers["Weights"]),
        numbers["Picture"].reshape(1, 1, SIDE, SIDE),
        numbers["Target"].reshape(1, 1),
        float(numbers["Rate"]),
        1,
    )


@dataclass(frozen=True, eq=False)
class _Band:
    """A row of captioned grids, each in the columns of its place in the network."""

    panel: Panel
    top: int
    style: Style = NUMBER

    def __post_init__(self) -> None:
        self.panel.sheet.heights |= {self.top: 5.5, self.top + 1: 7.6}

    def _corner(self, place: str, name: str, rule: str) -> tuple[int, int]:
        left, across, _ = _COLUMNS[place]
        self.panel.say(self.top, left, name, HEADING, across + 1)
        self.panel.say(self.top + 1, left, rule, RULE, across + (across == 2))
        return self.top + 2, left

    def given(self, name: str, rule: str, shape: tuple[int, ...]) -> Cells:
        cells = self.panel.sheet.at(*self._corner(name, name, rule), shape)
        return self.panel.given(name, cells).cells

    def add(self, place: str, name: str, rule: str, values: Array, formula: Formula) -> Cells:
        style = replace(_BIG, decimals=self.style.decimals) if place == "Loss" else self.style
        cells = self.panel.work(name, *self._corner(place, name, rule), values, formula, style)
        return self.panel.coloured(cells) if values.size > 1 else cells

    def aside(self, title: str, note: str) -> None:
        across = _COLUMNS["Picture"][1]
        self.panel.say(self.top, 0, title, _STAGE, across)
        text(self.panel.sheet, self.top + 1, 0, note, replace(NOTE, size=9), across, 5)


def _panel(workbook: Workbook, name: str, numbers: Mapping[str, Array], palette: Palette) -> Panel:
    sheet = workbook.add_sheet(name, 5.5, gridlines=False)
    for left, across, width in _COLUMNS.values():
        sheet.widths |= dict.fromkeys(range(left, left + across), width) | {left + across: 6}
    return Panel(sheet, numbers, palette)


def _forward(
    band: _Band, prefix: str, run: Run, step: int, givens: tuple[Cells, Cells, Cells, Cells]
) -> dict[str, Cells]:
    picture, kernel, weights, target = givens
    _, *values = (each[step, 0] for each in run.values)
    cells: dict[str, Cells] = {}

    def add(place: str, rule: str, values: Array, formula: Formula) -> Cells:
        cells[place] = band.add(place, f"{prefix}{place}", rule, values, formula)
        return cells[place]

    convolved = convolution(picture, kernel, None, (1, 1))
    output = add("Output", "Each 2×2 window × the kernel, added up", values[0], convolved)
    active = add("ReLU", "Negatives become 0", values[1], relu(output))
    pooled = pool(active, "max", _POOL.size, _POOL.stride)
    tops = add("Pool", "The largest of each 2×2 block", values[2], pooled)
    weighed = dense(tops.reshape(-1), weights.reshape(1, -1), None)
    prediction = add("Prediction", "Pool × weights, added up", values[4], weighed)
    loss = loss_rules.squared_error(prediction, target)
    add("Loss", "Half the error squared", run.losses[step, None], loss)
    return cells


def _backward(band: _Band, run: Run, ahead: dict[str, Cells]) -> tuple[Cells, Cells]:
    """Returns the gradients of the kernel and of the weights."""
    output, relu, pool, _, errors = (each[0, 0] for each in run.gradients.values())
    slopes = {name: slope.values[0] for name, slope in run.slopes.items()}
    panel, left = band.panel, _COLUMNS["Pool"][0]
    panel.say(_FORWARD + 4, left, "Winners", replace(HEADING, size=9), 3)
    won = ahead["ReLU"][workings.winners(run.values[2][0, 0], _POOL.size, _POOL.stride)]
    found = winner(ahead["ReLU"], ahead["Pool"], _POOL.size, _POOL.stride)
    winners = panel.work("Winners", _FORWARD + 5, left, addresses(won), found)

    wrong_by = loss_rules.loss_back(ahead["Prediction"], ahead["Target"])
    error = band.add("Prediction", "Error", "Prediction − target", errors, wrong_by)[0].fixed()
    of_weights = slopes["Prediction"].reshape(1, 2, 2)
    weights = band.add("Weights", "Grad Weights", "Error × Pool", of_weights, error * ahead["Pool"])
    at_pool = band.add("Pool", "Grad Pool", "Error × Weights", pool, error * ahead["Weights"])
    taken = pool_rule(ahead["ReLU"], _POOL, at_pool, winners).formula
    at_relu = band.add("ReLU", "Grad ReLU", f"The winner takes it all. {words.TIES}", relu, taken)
    passed = relu_back(ahead["Output"], at_relu)
    rule = "Grad ReLU where Output is above 0; elsewhere 0"
    at_output = band.add("Output", "Grad Output", rule, output, passed)
    met = convolution_learn(ahead["Picture"], at_output, (2, 2))
    rule = "4×4 window × Grad Output, added up"
    return band.add("Kernel", "Grad Kernel", rule, slopes["Output"], met), weights


def _add_nudge(panel: Panel, run: Run, ahead: dict[str, Cells], slopes: list[Cells]) -> None:
    note = (
        "A gradient says how fast the loss rises as one weight rises. So add a tiny nudge to one "
        "weight, work out the loss again, and divide its change by the nudge. Weights 1 to 4 are "
        "Kernel in reading order, and 5 to 8 are Weights."
    )
    heading(panel.sheet, "Check a gradient by nudging its weight", note, 300)
    panel.sheet.heights |= dict.fromkeys(range(2, 9), 7.0)
    labels = ["Weight to nudge, 1 to 8", "Nudge", "Loss before", "Loss after the nudge"]
    panel.say(2, 0, [*labels, "Change in loss ÷ nudge", "Gradient by formula"], HEADING, 6)
    which = panel.control("Which", 2, 6, Allowed(1, 8, whole=True), 2)
    nudge = panel.control("Nudge", 3, 6, Allowed(0.00001, 1), 2)
    numbers, places = panel.numbers, np.arange(1, 9).reshape(2, 1, 2, 2)
    size, chosen = float(numbers["Nudge"]), int(numbers["Which"])

    band, moved, cells = _Band(panel, 9, fixed(3)), {}, []
    for name, own in zip(("Kernel", "Weights"), places, strict=True):
        moved[name] = numbers[name].reshape(ahead[name].shape) + size * (own == chosen)
        formula = ahead[name] + IF(which.equals(own), nudge, 0)
        cells.append(band.add(name, f"Nudged {name}", "", moved[name], formula))
    again = one_step({**numbers, **moved})
    givens = ahead["Picture"], cells[0], cells[1], ahead["Target"]
    after = _forward(band, "Nudged ", again, 0, givens)["Loss"]
    band.aside("Forward again", "The same picture, with that one weight nudged.")

    def result(name: str, row: int, value: float, formula: Formula, style: Style) -> Cells:
        cell = panel.sheet.at(row, 6)
        return panel.sheet.add(cell, value, style, formula, name=name, merge=(1, 2)).cells

    old = result("Before", 4, run.losses[0], ahead["Loss"][0], fixed(6))
    new = result("After", 5, again.losses[0], after[0], fixed(6))
    measured, answer = (again.losses[0] - run.losses[0]) / size, replace(_BIG, decimals=3)
    result("Slope", 6, measured, (new - old) / nudge, answer)
    each = [block.reshape(-1)[n] for block in slopes for n in range(4)]
    worked = np.concatenate([run.slopes[name].values[0].ravel() for name in run.slopes])
    result("Formula", 7, worked[chosen - 1], CHOOSE(which, *each), answer)


def add_tiny_cnn(
    workbook: Workbook, numbers: Mapping[str, Array], palette: Palette, starter: bool
) -> None:
    """The sheets Backprop and Nudge. A starter does not say whether the step helped."""
    panel, run = _panel(workbook, "Backprop", numbers, palette), one_step(numbers)
    note = f"{words.GRADIENT} {palette.key} Change any cell with a blue edge."
    heading(panel.sheet, "One step of learning: forward, backward, update", note, 310)
    panel.sheet.heights |= {2: 7, _BACKWARD - 1: 4, _AGAIN - 1: 4}
    panel.say(2, 0, "Target: the right answer", LABEL, 6)
    target = panel.control("Target", 2, 6, SMALL_NUMBERS)
    panel.say(2, 9, "Learning rate", LABEL, 2)
    rate = panel.control("Rate", 2, 11, RATES, 2)

    band = _Band(panel, _FORWARD)
    panel.say(_FORWARD, 0, "1. Forward →", _STAGE, SIDE)
    panel.say(_FORWARD + 1, 0, "Picture", HEADING, SIDE)
    picture = panel.given("Picture", panel.sheet.at(_FORWARD + 2, 0, (1, SIDE, SIDE))).cells
    kernel = panel.coloured(band.given("Kernel", "Four weights", (1, 1, 2, 2)))
    weights = panel.coloured(band.given("Weights", "Four more", (1, 2, 2)))
    ahead = _forward(band, "", run, 0, (picture, kernel, weights, target))
    ahead |= {"Picture": picture, "Kernel": kernel, "Weights": weights, "Target": target}

    band = _Band(panel, _BACKWARD)
    note = "Start at Error and work to the left. Each gradient stands under its own numbers."
    band.aside("2. Backward ←", note)
    slopes = list(_backward(band, run, ahead))

    band, new = _Band(panel, _AGAIN, fixed(2)), []
    note = "Move each weight against its gradient. Then go forward again with the same picture."
    band.aside("3. Update →", note)
    for layer, slope in zip((_LAYERS[0], _LAYERS[-1]), slopes, strict=True):
        name = layer.weights_name
        values = run.weights[layer.name].values[1].reshape(slope.shape)
        formula = loss_rules.descend(ahead[name], slope, rate)
        new.append(band.add(name, f"New {name}", "Old − rate × gradient", values, formula))
    after = _forward(band, "New ", run, 1, (picture, new[0], new[1], target))["Loss"]
    waiting = COUNT(new[0].whole(), new[1].whole()) < 8
    cases = [(waiting, False, "New Loss means nothing until every new weight is filled in.")]
    if not starter:
        cases.append((after[0] < ahead["Loss"][0], run.losses[1] < run.losses[0], FELL))
    panel.remark(2, 14, first_true(cases, "" if starter else ROSE), 14)
    _add_nudge(_panel(workbook, "Nudge", numbers, palette), run, ahead, slopes)
