"""A line, or a logistic curve, fitted by gradient descent at three learning rates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.sigmoid import Sigmoid, sigmoid
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference.descent import STOP_LOSS, Run, run_descent
from sheetcnn.reference.workings import ln_sigmoid
from sheetcnn.sheets import look, loss_rules
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import HEADER, Palette
from sheetcnn.sheets.loss import RATES
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import IF, INDEX, SUM, SUMPRODUCT
from sheetcnn.spreadsheet.workbook import Allowed, Block, Chart, Series, Sheet, Workbook
from sheetcnn.topics.panel import GREY, NUMBER, ORANGE, SMALL_NUMBERS, Panel, fixed
from sheetcnn.topics.regression.chart import Drawing
from sheetcnn.topics.regression.rate_verdict import rate_verdict

STEPS = 50
_RUN_ROWS = STEPS + 4
_RUN_COLUMN, _CHART_ROW = 8, 8
_CURVES: tuple[tuple[str, Literal["solid", "dashed", "dotted"]], ...] = (
    (GREY, "dotted"),
    (look.BLUE, "solid"),
    (ORANGE, "dashed"),
)


@dataclass(frozen=True)
class Fit:
    """One of the two problems. Its sheets and blocks are named after it."""

    name: str
    logistic: bool
    title: str
    note: str
    x_title: str
    y_title: str

    def network(self, w: float, b: float) -> Network:
        steps = (Dense("Score", "w", 1), Sigmoid("Chance"))[: 1 + self.logistic]
        return Network(self.name, (1,), steps, {"Score": Weights(np.array([[w]]), np.array([b]))})

    def runs(self, numbers: Mapping[str, Array]) -> list[Run]:
        x, y, w, b, rates = (
            numbers[f"{self.name} {part}"] for part in ("x", "y", "w", "b", "rates")
        )
        network = self.network(float(w), float(b))
        inputs, targets = x.reshape(-1, 1), y.reshape(-1, 1)
        return [run_descent(network, inputs, targets, rate, STEPS) for rate in rates.ravel()]


LINE = Fit(
    "Line",
    False,
    "Fit a line: prediction = w × x + b",
    "Each step moves w and b against their gradients. The three runs differ only in their "
    "learning rate. Change any cell with a blue edge, and all 50 steps are worked out again.",
    "Temperature x, °C",
    "Cyclists y",
)
LOGISTIC = Fit(
    "Logistic",
    True,
    "Logistic regression: chance = sigmoid(w × x + b)",
    "The answer is now yes (1) or no (0), and the loss is the log loss. From a chance of 0.5 "
    "upwards the model says yes. Change any cell with a blue edge.",
    "Temperature x, °C",
    "Ice melted y",
)


@dataclass(frozen=True, eq=False)
class _Steps:
    """Blocks of the shape (runs, steps)."""

    step: Block
    w: Block
    b: Block
    loss: Block
    slopes: Block  # (runs, steps, 2)


def _one_run(block: Block, run: int) -> Block:
    assert block.values is not None
    return replace(block, cells=block.cells[run], values=block.values[run])


def _add_steps(
    sheet: Sheet, fit: Fit, runs: list[Run], givens: dict[str, Cells], targets: Array
) -> _Steps:
    """A row for each step, in a table for each run."""
    rule = "Each row's w and b come from the row above: minus the rate times the gradient."
    stop = f"If the loss passes {STOP_LOSS:,}, the rate counts as 0 and the run stops."
    heading(sheet, f"{fit.name}: every step", f"{rule} {stop}", 320)
    corners = sheet.at(4, 0).shifted(np.arange(len(runs)) * _RUN_ROWS, 0)
    rows = corners[:, None].shifted(np.arange(STEPS + 1), 0)
    headers: list[str] = []

    def column(header: str, count: int = 0) -> Cells:
        """The next free column, or one for each of `count` numbers."""
        first = rows.shifted(0, len(headers))
        headers.extend([f"{header} {n + 1}" for n in range(count)] or [header])
        return first[..., None].shifted(0, np.arange(count)) if count else first

    def add(name: str, cells: Cells, values: object, formula: Formula | None) -> Block:
        numbers = np.reshape(np.asarray(values), cells.shape)
        style = replace(NUMBER, size=9) if name in ("step", "rate") else fixed(3, 9)
        return sheet.add(cells, numbers, style, formula, name=f"{fit.name} steps {name}")

    step, w, b, loss, rate = map(column, ("Step", "w", "b", "Loss", "Rate"))
    slopes = column("Grad w")[..., None].shifted(0, np.arange(2))
    headers.append("Grad b")
    x, y, points = givens["x"], givens["y"], len(targets)
    scores = np.array([run.values[1][..., 0] for run in runs])
    result = column("Score" if fit.logistic else "Predict", points)
    line = w.fixed(rows=False)[..., None] * x + b.fixed(rows=False)[..., None]
    add("score", result, scores, line)
    if fit.logistic:
        parts = -targets * ln_sigmoid(scores) - (1 - targets) * ln_sigmoid(-scores)
        part_rule = loss_rules.log_loss_of_score(result, y)
        chance = sigmoid(result)
        result = column("Chance", points)
        add("chance", result, [run.values[2] for run in runs], chance)
    else:
        parts, part_rule = (scores - targets) ** 2 / 2, loss_rules.squared_error(result, y)
    errors, shares = column("Error", points), column("Loss", points)
    add("error", errors, [run.gradients[1] for run in runs], loss_rules.loss_back(result, y))
    add("losses", shares, parts, part_rule)
    losses = add("loss", loss, [run.losses for run in runs], SUM(shares.span(-1)))
    losses.style = replace(losses.style, fill="FFF1B8")
    in_use = IF(loss > STOP_LOSS, 0, givens["rates"][:, None])
    add("rate", rate, [run.rates for run in runs], in_use)

    def pair(history: Weights) -> Array:
        return np.hstack([history.values[:, 0], np.asarray(history.bias)])

    slope_values = np.array([pair(run.slopes["Score"]) for run in runs])
    weight_values = np.array([pair(run.weights["Score"]) for run in runs])
    slope_rules = SUMPRODUCT(errors.span(-1), x.whole()), SUM(errors.span(-1))
    weights = []
    for n, (name, cells) in enumerate({"w": w, "b": b}.items()):
        add(f"grad {name}", slopes[..., n], slope_values[..., n], slope_rules[n])
        add(f"first {name}", cells[:, 0], weight_values[:, 0, n], givens[name])
        moved = loss_rules.descend(cells[:, :-1], slopes[:, :-1, n], rate[:, :-1])
        add(name, cells[:, 1:], weight_values[:, 1:, n], moved)
        weights.append(Block(cells, weight_values[..., n], NUMBER))
    sheet.add(corners[:, None].shifted(-1, np.arange(len(headers))), headers, HEADER)
    counted = add("step", step, np.indices(step.shape)[1], None)
    return _Steps(counted, weights[0], weights[1], losses, Block(slopes, slope_values, NUMBER))


def _add_model(
    front: Panel, sheet: Sheet, fit: Fit, runs: list[Run], steps: _Steps, data: Series
) -> tuple[Series, ...]:
    """The model of the chosen run at the chosen step, worked out under the tables of steps."""
    front.say(5, 0, ["Run to draw", "Step to draw"], look.LABEL)
    names = f"{fit.name} run", f"{fit.name} step"
    run = front.control(names[0], 5, 1, Allowed(1, len(runs), whole=True), 2)
    step = front.control(names[1], 6, 1, Allowed(0, STEPS, whole=True), 2)
    run_now, step_now = (int(front.numbers[name]) for name in names)

    below, top = replace(front, sheet=sheet), 2 + len(runs) * _RUN_ROWS
    below.say(top, 0, "The model on the chart", across=4)
    below.say(top + 1, 1, [["w", "b"]], HEADER)
    row, chosen = (run - 1) * _RUN_ROWS + step + 1, (run_now - 1, step_now)
    w, b = (
        below.work(None, top + 2, left, np.asarray(block.values)[chosen], pick, fixed(3, 9)).fixed()
        for left, block in enumerate((steps.w, steps.b), 1)
        for pick in [INDEX(block.cells.whole(), row, 1)]
    )
    label = below.say(top + 3, 0, f"Run {run_now} at step {step_now}", look.CAPTION, 3)
    label.formula = "Run " & run & " at step " & step
    drawing = Drawing(below, top + 2, runs[run_now - 1].networks[step_now], w, b, fit.logistic)
    model = drawing.model(label, data.x)
    return data, model, drawing.threshold(model.x) if fit.logistic else drawing.errors(data)


def add_fit(
    workbook: Workbook, fit: Fit, numbers: Mapping[str, Array], palette: Palette, starter: bool
) -> None:
    """A sheet of settings and charts, and one with every step. A starter judges no rate."""
    name, runs = fit.name, fit.runs(numbers)
    front = Panel(workbook.add_sheet(name, 6.2, gridlines=False), numbers, palette)
    sheet, targets = front.sheet, numbers[f"{name} y"].ravel()
    sheet.widths |= {0: 32} | dict.fromkeys(range(1, 7), 10.0) | {7: 6}
    sheet.widths |= dict(enumerate((11, 25, 23, 21, 17, 17, 100), _RUN_COLUMN))
    sheet.heights[_CHART_ROW - 1] = 3
    heading(sheet, fit.title, fit.note, 310)

    front.say(2, 0, fit.x_title, look.LABEL)
    y_name = front.say(3, 0, fit.y_title, look.LABEL)
    x = front.given(f"{name} x", sheet.at(2, 1, (1, len(targets)))[0])
    answers = Allowed(0, 1, whole=True) if fit.logistic else SMALL_NUMBERS
    y = front.given(f"{name} y", x.cells.shifted(1, 0), answers)
    front.say(4, 0, "Starting w and b", look.LABEL)
    titles = ["Run", "Learning rate", "Loss at start", "Loss at end", "w at end", "b at end"]
    front.say(2, _RUN_COLUMN, [titles], HEADER)
    front.say(3, _RUN_COLUMN, np.arange(1, len(runs) + 1), NUMBER)
    rates = front.given(f"{name} rates", sheet.at(3, _RUN_COLUMN + 1, (3,)), RATES, look.CONTROL)
    givens = {"x": x.cells.fixed(columns=False), "y": y.cells.fixed(columns=False)}
    for left, part in enumerate("wb", 1):
        givens[part] = front.given(f"{name} {part}", sheet.at(4, left)).cells.fixed()
    givens["rates"] = rates.cells.fixed()

    table = workbook.add_sheet(f"{name} steps", 5, gridlines=False)
    table.widths |= dict.fromkeys(range(7 + 4 * len(targets)), 16.0) | {0: 10, 3: 24}
    steps = _add_steps(table, fit, runs, givens, targets)
    ends = {"first loss": (steps.loss, 0), "last loss": (steps.loss, -1)}
    ends |= {"last w": (steps.w, -1), "last b": (steps.b, -1)}
    for left, (part, (block, at)) in enumerate(ends.items(), _RUN_COLUMN + 2):
        values = np.asarray(block.values)[:, at]
        front.work(f"{name} {part}", 3, left, values, block.cells[:, at], fixed(2))

    curves = []
    for run, (colour, line) in enumerate(_CURVES):
        verdict = rate_verdict(_one_run(steps.loss, run), _one_run(steps.slopes, run), not starter)
        front.remark(3 + run, _RUN_COLUMN + 6, verdict)
        title, rate = f"Run {run + 1}: rate ", float(numbers[f"{name} rates"].flat[run])
        corner, words = steps.step.cells[run, 0].shifted(-2, 0), f"{title}{rate:.10g}"
        label = table.add(corner, words, look.HEADING, title & givens["rates"][run], merge=(1, 4))
        parts = _one_run(steps.step, run), _one_run(steps.loss, run)
        curves.append(Series(label, *parts, colour, line))
    drawn = _add_model(front, table, fit, runs, steps, Series(y_name, x, y, look.INK, "points"))
    sheet.charts += [
        Chart(
            "The loss at three learning rates",
            "Step",
            "Loss (×10 at each line)",
            tuple(curves),
            (_CHART_ROW, 0),
            (15, _RUN_COLUMN + 4),
            logarithmic=True,
        ),
        Chart(
            "The data and the model",
            fit.x_title,
            fit.y_title,
            drawn,
            (_CHART_ROW, _RUN_COLUMN + 4),
            (15, 3),
            y_range=(0, 1) if fit.logistic else (None, None),
        ),
    ]
