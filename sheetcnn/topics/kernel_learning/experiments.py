"""The sheets Learn, on which kernels are trained, and Transfer, on which they are reused."""

from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.network.model import Network
from sheetcnn.reference.descent import Run, run_descent
from sheetcnn.reference.forward import forward_batch
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import heading, text
from sheetcnn.sheets.look import CAPTION, LABEL, Palette
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import IF, INDEX
from sheetcnn.spreadsheet.workbook import Allowed, Sheet, Style, Workbook
from sheetcnn.topics.kernel_learning.chart import add_chart
from sheetcnn.topics.kernel_learning.steps import (
    KERNELS,
    PITCH,
    SIDE,
    SIZE,
    STEP_ROWS,
    Bands,
    RunStart,
    WeightCells,
    add_training,
    stripe_network,
    weight_parts,
)
from sheetcnn.topics.panel import GIVEN, Panel, with_decimals
from sheetcnn.topics.topic import Numbers
from sheetcnn.words import entry

_RATES, _WEIGHTS = Allowed(0, 100), Allowed(-100, 100)
_YES_OR_NO = Allowed(0, 1, whole=True)
_KERNELS_ROW, _TRAINING_ROW, _UNSEEN_ROW, _RIGHT = 5, 9, 18, 39
_NOW_LEFT = 21
_WIDE = (1, 2)  # the rows and columns of one weight


@dataclass(frozen=True)
class Experiment:
    """One training run. Its sheets and blocks are named after it."""

    name: str
    steps: int

    @property
    def classes(self) -> list[str]:
        return list(entry(f"kernel_learning.{self.name.lower()}.classes"))

    def run(self, numbers: Numbers, kernels: Array) -> Run:
        own = {name.removeprefix(f"{self.name} "): each for name, each in numbers.items()}
        return run_descent(
            stripe_network(kernels, own["weights"], own["bias"]),
            own["pictures"].reshape(-1, 1, SIDE, SIDE),
            own["labels"].reshape(-1, 1),
            float(own["rate"]),
            self.steps,
            frozen="Output" if own["frozen"] == 1 else "",
        )

    def test(self, numbers: Numbers, network: Network) -> list[Array]:
        return forward_batch(network, numbers[f"{self.name} unseen"].reshape(-1, 1, SIDE, SIDE))


LEARN, TRANSFER = Experiment("Learn", 30), Experiment("Transfer", 20)


def first_kernels(numbers: Numbers) -> Array:
    names = (f"{LEARN.name} kernel {n + 1}" for n in range(KERNELS))
    return np.array([numbers[name].reshape(1, *SIZE) for name in names])


def _at_step(cells: Cells, step: Cells) -> Formula:
    """Each of these cells of the bands, from the band of the chosen step."""
    return INDEX(cells.fixed().span(0), step * STEP_ROWS + 1, 1)


def _weight_cells(front: Panel, left: int) -> WeightCells:
    """Two kernels and the dense layer, with two columns to each number."""
    kernel, _, down, across = np.indices((KERNELS, 1, *SIZE))
    corner = front.sheet.at(_KERNELS_ROW, left)
    kernels = front.coloured(corner.shifted(down, 7 * kernel + 2 * across))
    front.label(_KERNELS_ROW, left + 13, "weights", replace(CAPTION, size=8, align="right"), 3)
    dense = corner.shifted(np.arange(KERNELS + 1), 16)
    return WeightCells(kernels, dense[None, :KERNELS], dense[KERNELS:])


def _pictures(front: Panel, name: str, top: int, caption: str) -> Cells:
    picture, _, down, across = np.indices(front.numbers[name].reshape(-1, 1, SIDE, SIDE).shape)
    cells = front.sheet.at(top + 1, 0).shifted(down, PITCH * picture + across)
    text(front.sheet, top, 0, caption, look.HEADING, _RIGHT - 1)
    front.sheet.heights[top] = 7
    return front.black_and_white(name, cells, digits=False)


def _add_guesses(
    sheet: Sheet, classes: list[str], name: str, labels: Cells, chances: Array, formula: Formula
) -> None:
    """Adds a chance and a guess under each picture's label."""
    under = labels.shifted(1, 0)
    style = Style(8, decimals=0, notation="percent", shrink=True)
    sheet.add(under, chances, style, formula, name=f"{name} chance", merge=(1, 2))
    guesses = [f"→ {word}" for word in classes]
    said = IF(under >= 0.5, guesses[1], guesses[0])
    now = np.array(guesses)[(chances >= 0.5).astype(int)]
    style = replace(LABEL, size=8)
    sheet.add(under.shifted(0, 2), now, style, said, name=f"{name} says", merge=(1, 4))


def _add_experiment(
    workbook: Workbook,
    experiment: Experiment,
    numbers: Numbers,
    palette: Palette,
    heading_id: str,
    earlier: tuple[Cells, Run] | None = None,
) -> tuple[Cells, Run]:
    """Returns its kernels at every step, and its run. It borrows those of an `earlier` one."""
    name = experiment.name
    front = Panel(workbook, name, 4.7, "kernel_learning.experiment", numbers, palette)
    sheet = front.sheet
    said = entry(f"kernel_learning.{heading_id}")
    note = said["note"] if earlier else f"{said['note']} {front.words('network')}"
    heading(sheet, said["title"], note, 320)
    sheet.heights |= {2: 7, _KERNELS_ROW - 1: 6}
    sheet.heights |= dict.fromkeys((3, _TRAINING_ROW - 1, _UNSEEN_ROW - 1), 3.5)
    sheet.heights |= dict.fromkeys(range(_KERNELS_ROW, _KERNELS_ROW + SIZE[0]), 2 * sheet.side)
    right = replace(LABEL, align="right")
    front.label(2, 0, "step", right, 7, last=experiment.steps)
    any_step = Allowed(0, experiment.steps, whole=True)
    step = front.given(f"{name} step", sheet.at(2, 7), any_step, look.CONTROL, (1, 3))
    front.label(2, 10, "rate", right, 6)
    rate = front.control(f"{name} rate", 2, 16, _RATES, 3)
    front.label(2, 19, "frozen", right, 14)
    frozen = front.given(f"{name} frozen", sheet.at(2, 33), _YES_OR_NO, look.CONTROL, (1, 3))

    start, shown = _weight_cells(front, 0), _weight_cells(front, _NOW_LEFT)
    if earlier:
        front.label(_KERNELS_ROW - 1, 0, "borrowed_kernels", across=10)
        allowed = Allowed(0, LEARN.steps, whole=True)
        borrowed = front.control(f"{name} from", _KERNELS_ROW - 1, 10, allowed, 3)
        kernels = earlier[1].weights["Output"].values[int(numbers[f"{name} from"])]
        formula = _at_step(earlier[0], borrowed)
        sheet.add(
            start.kernels, kernels, with_decimals(1), formula, name=f"{name} kernels", merge=_WIDE
        )
    else:
        front.label(_KERNELS_ROW - 1, 0, "first_kernels", across=14)
        kernels = first_kernels(numbers)
        for n in range(KERNELS):
            front.given(f"{name} kernel {n + 1}", start.kernels[n], _WEIGHTS, GIVEN, _WIDE)
    front.given(f"{name} weights", start.weights, _WEIGHTS, GIVEN, _WIDE)
    front.given(f"{name} bias", start.bias, _WEIGHTS, GIVEN, _WIDE)
    text(sheet, _KERNELS_ROW + 1, 18, "→", replace(look.TITLE, align="center"), 3)

    no, yes = experiment.classes
    caption = front.words("training", no=no, yes=yes)
    pictures = _pictures(front, f"{name} pictures", _TRAINING_ROW, caption)
    under = pictures[:, 0, -1, 0].shifted(1, 0)
    sheet.add(under, front.words("label"), replace(CAPTION, align="right"), merge=(1, 3))
    small = replace(look.CONTROL, size=9)
    labels = front.given(f"{name} labels", under.shifted(0, 3), _YES_OR_NO, small, (1, 2))
    unseen = _pictures(front, f"{name} unseen", _UNSEEN_ROW, front.words("unseen"))

    run, at = experiment.run(numbers, kernels), int(numbers[f"{name} step"])

    def add_bands(id: str, steps: int, count: int) -> Bands:
        panel = Panel(workbook, f"{name} {id}", 4.5, f"kernel_learning.{id}", numbers, palette)
        bands = Bands(panel.sheet, steps, count, palette)
        panel.heading(250, sheet=name)
        return bands

    bands = add_bands("steps", experiment.steps + 1, len(pictures.rows))
    chance, loss = add_training(bands, RunStart(pictures, labels, start, rate, frozen), run)
    picked = _at_step(chance, step.cells.fixed())
    _add_guesses(sheet, [no, yes], f"{name} pictures", under, run.values[5][at, :, 0], picked)

    test = add_bands("test", 1, len(unseen.rows))
    for n, part in enumerate(("kernels", "weights", "bias")):
        values, cells = weight_parts(run.weights)[n][at], test.weights[n][0]
        test.add(part, cells, values, _at_step(bands.weights[n], step.cells.fixed()))
        for k, now in enumerate(values):
            title = f"{name} {part} now" if n else f"{name} kernel {k + 1} now"
            sheet.add(shown[n][k], now, with_decimals(1), cells[k], name=title, merge=_WIDE)
    tested = experiment.test(numbers, run.networks[at])
    chance = test.forward(unseen, [values[None] for values in tested])
    under = unseen[:, 0, -1, 0].shifted(1, 0)
    true_classes = np.repeat(experiment.classes, len(unseen.rows) // 2)
    truths = [front.words("truth", label=label) for label in true_classes]
    sheet.add(under, truths, replace(look.HEADING, size=9, align="center"), merge=(1, SIDE))
    _add_guesses(sheet, [no, yes], f"{name} unseen", under, tested[-1][:, 0], chance[0])
    add_chart(front, name, run.losses, loss, step, (_KERNELS_ROW - 1, _RIGHT + 1))
    return bands.weights.kernels, run


def add_learning(workbook: Workbook, numbers: Numbers, palette: Palette, starter: bool) -> None:
    heading_id = "learn_starter" if starter else "learn"
    learnt = _add_experiment(workbook, LEARN, numbers, palette, heading_id)
    _add_experiment(workbook, TRANSFER, numbers, palette, "transfer", learnt)
