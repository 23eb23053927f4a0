"""The sheets on which kernels are seen to learn, and then to be used for another job."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.network.model import Network
from sheetcnn.reference.descent import Run, run_descent
from sheetcnn.reference.forward import forward_batch
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import heading
from sheetcnn.sheets.look import CAPTION, LABEL, Palette
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import IF, INDEX
from sheetcnn.spreadsheet.workbook import (
    Allowed,
    Sheet,
    Style,
    Workbook,
)
from sheetcnn.topics.kernel_learning.chart import add_chart
from sheetcnn.topics.kernel_learning.steps import (
    KERNELS,
    PITCH,
    SIDE,
    SIZE,
    STEP_ROWS,
    Bands,
    Learnt,
    Settings,
    add_training,
    stripe_network,
    weight_parts,
)
from sheetcnn.topics.panel import GIVEN, Panel, fixed

_RATES, _WEIGHTS = Allowed(0, 100), Allowed(-100, 100)
_YES_OR_NO = Allowed(0, 1, whole=True)
_KERNELS_ROW, _TRAINING_ROW, _UNSEEN_ROW, _RIGHT = 5, 9, 18, 39
_NOW_LEFT = 21
_WIDE = (1, 2)  # the rows and columns of one weight
_HOW = (
    "Picture → two kernels → ReLU → two averages → weights and bias → sigmoid. "
    "Black is −1 and white is 1."
)


@dataclass(frozen=True)
class Job:
    """Its sheets and blocks are named after it."""

    name: str
    steps: int
    classes: tuple[str, str]
    title: str
    note: str

    def run(self, numbers: Mapping[str, Array], kernels: Array) -> Run:
        own = {name.removeprefix(f"{self.name} "): each for name, each in numbers.items()}
        return run_descent(
            stripe_network(kernels, own["weights"], own["bias"]),
            own["pictures"].reshape(-1, 1, SIDE, SIDE),
            own["labels"].reshape(-1, 1),
            float(own["rate"]),
            self.steps,
            frozen="Output" if own["frozen"] == 1 else "",
        )

    def test(self, numbers: Mapping[str, Array], network: Network) -> list[Array]:
        return forward_batch(network, numbers[f"{self.name} unseen"].reshape(-1, 1, SIDE, SIDE))


LEARN = Job(
    "Learn",
    30,
    ("across", "down"),
    "Nobody chooses the kernels: they are learnt",
    f"It learns to tell stripes that run across from stripes that run down. {_HOW}",
)
_LEARN_STARTER = replace(
    LEARN,
    title="Two kernels, thirty steps",
    note=f"The network must sort pictures into two kinds. {_HOW}",
)
TRANSFER = Job(
    "Transfer",
    20,
    ("E", "m"),
    "Transfer learning: old kernels, a new job",
    "The kernels are borrowed from the sheet Learn. While they are frozen, only the two weights "
    "and the bias learn to tell a capital E from a small m.",
)


def first_kernels(numbers: Mapping[str, Array]) -> Array:
    names = (f"{LEARN.name} kernel {n + 1}" for n in range(KERNELS))
    return np.array([numbers[name].reshape(1, *SIZE) for name in names])


def _at_step(cells: Cells, step: Cells) -> Formula:
    """Each of these cells of the bands, from the band of the chosen step."""
    return INDEX(cells.fixed().span(0), step * STEP_ROWS + 1, 1)


def _weight_cells(front: Panel, left: int) -> Learnt:
    """Two kernels and the dense layer, with two columns to each number."""
    kernel, _, down, across = np.indices((KERNELS, 1, *SIZE))
    corner = front.sheet.at(_KERNELS_ROW, left)
    kernels = front.coloured(corner.shifted(down, 7 * kernel + 2 * across))
    names = ["Weight 1 ", "Weight 2 ", "Bias "]
    front.say(_KERNELS_ROW, left + 13, names, replace(CAPTION, size=8, align="right"), 3)
    dense = corner.shifted(np.arange(KERNELS + 1), 16)
    return Learnt(kernels, dense[None, :KERNELS], dense[KERNELS:])


def _pictures(front: Panel, name: str, top: int, caption: str) -> Cells:
    picture, _, down, across = np.indices(front.numbers[name].reshape(-1, 1, SIDE, SIDE).shape)
    cells = front.sheet.at(top + 1, 0).shifted(down, PITCH * picture + across)
    front.say(top, 0, caption, across=_RIGHT - 1)
    front.sheet.heights[top] = 7
    return front.black_and_white(name, cells, digits=False)


def _verdicts(
    front: Panel, job: Job, name: str, under: Cells, chances: Array, formula: Formula
) -> None:
    """A chance and a guess under each picture."""
    style = Style(8, decimals=0, notation="percent", shrink=True)
    front.sheet.add(under, chances, style, formula, name=f"{name} chance", merge=(1, 2))
    guesses = [f"→ {word}" for word in job.classes]
    said = IF(under >= 0.5, guesses[1], guesses[0])
    words = np.array(guesses)[(chances >= 0.5).astype(int)]
    style = replace(LABEL, size=8)
    front.sheet.add(under.shifted(0, 2), words, style, said, name=f"{name} says", merge=(1, 4))


def _add_job(
    workbook: Workbook,
    job: Job,
    numbers: Mapping[str, Array],
    palette: Palette,
    lender: tuple[Cells, Run] | None = None,
) -> tuple[Cells, Run]:
    """Returns its kernels at every step, and its run. `lender` is that of an earlier job."""
    name = job.name
    front = Panel(workbook.add_sheet(name, 4.7, gridlines=False), numbers, palette)
    sheet = front.sheet
    heading(sheet, job.title, job.note, 320)
    sheet.heights |= {
        2: 7,
        3: 3.5,
        _KERNELS_ROW - 1: 6,
        _TRAINING_ROW - 1: 3.5,
        _UNSEEN_ROW - 1: 3.5,
    }
    sheet.heights |= dict.fromkeys(range(_KERNELS_ROW, _KERNELS_ROW + SIZE[0]), 2 * sheet.side)
    right = replace(LABEL, align="right")
    front.say(2, 0, f"Show step (0 to {job.steps}) ", right, 7)
    any_step = Allowed(0, job.steps, whole=True)
    step = front.given(f"{name} step", sheet.at(2, 7), any_step, look.CONTROL, (1, 3))
    front.say(2, 10, "Learning rate ", right, 6)
    rate = front.control(f"{name} rate", 2, 16, _RATES, 3)
    front.say(2, 19, "Freeze the kernels? (1 is yes, 0 is no) ", right, 14)
    frozen = front.given(f"{name} frozen", sheet.at(2, 33), _YES_OR_NO, look.CONTROL, (1, 3))

    start, shown = _weight_cells(front, 0), _weight_cells(front, _NOW_LEFT)
    if lender:
        front.say(_KERNELS_ROW - 1, 0, "Kernels from Learn, at step", across=10)
        allowed = Allowed(0, LEARN.steps, whole=True)
        borrowed = front.control(f"{name} from", _KERNELS_ROW - 1, 10, allowed, 3)
        kernels = lender[1].weights["Output"].values[int(numbers[f"{name} from"])]
        formula = _at_step(lender[0], borrowed)
        sheet.add(start.kernels, kernels, fixed(1), formula, name=f"{name} kernels", merge=_WIDE)
    else:
        front.say(_KERNELS_ROW - 1, 0, "Kernels 1 and 2 at the start", across=14)
        kernels = first_kernels(numbers)
        for n in range(KERNELS):
            front.given(f"{name} kernel {n + 1}", start.kernels[n], _WEIGHTS, GIVEN, _WIDE)
    front.given(f"{name} weights", start.weights, _WEIGHTS, GIVEN, _WIDE)
    front.given(f"{name} bias", start.bias, _WEIGHTS, GIVEN, _WIDE)
    front.say(_KERNELS_ROW + 1, 18, "→", replace(look.TITLE, align="center"), 3)

    no, yes = job.classes
    below = f"Below each: the chance of “{yes}” → what it says."
    caption = f"It learns from these (0 is “{no}”, 1 is “{yes}”). {below}"
    pictures = _pictures(front, f"{name} pictures", _TRAINING_ROW, caption)
    under = pictures[:, 0, -1, 0].shifted(1, 0)
    sheet.add(under, "Label ", replace(CAPTION, align="right"), merge=(1, 3))
    small = replace(look.CONTROL, size=9)
    labels = front.given(f"{name} labels", under.shifted(0, 3), _YES_OR_NO, small, (1, 2))
    unseen = _pictures(front, f"{name} unseen", _UNSEEN_ROW, "Unseen pictures")

    run, at = job.run(numbers, kernels), int(numbers[f"{name} step"])
    bands = Bands(_working(workbook, f"{name} steps"), job.steps + 1, len(pictures.rows), palette)
    note = (
        "In each step the weights are on the left, and each picture goes down a column: forward to "
        "its loss, then backward. The next step's weights are these minus the rate × the gradient."
    )
    heading(bands.sheet, f"{name}: every step", note, 250)
    chance, loss = add_training(bands, Settings(pictures, labels, start, rate, frozen), run)
    picked = _at_step(chance, step.cells.fixed())
    _verdicts(front, job, f"{name} pictures", under.shifted(1, 0), run.values[5][at, :, 0], picked)

    test = Bands(_working(workbook, f"{name} test"), 1, len(unseen.rows), palette)
    note = "The weights of the step shown, tried on the unseen pictures."
    heading(test.sheet, f"{name}: the unseen pictures", note, 250)
    for n, part in enumerate(("kernels", "weights", "bias")):
        values, cells = weight_parts(run.weights)[n][at], test.weights.parts()[n][0]
        test.add(part, cells, values, _at_step(bands.weights.parts()[n], step.cells.fixed()))
        for k, now in enumerate(values):
            title = f"{name} {part} now" if n else f"{name} kernel {k + 1} now"
            sheet.add(shown.parts()[n][k], now, fixed(1), cells[k], name=title, merge=_WIDE)
    tested = job.test(numbers, run.networks[at])
    chance = test.forward(unseen, [values[None] for values in tested])
    under = unseen[:, 0, -1, 0].shifted(1, 0)
    truths = [f"Truth: {word}" for word in np.repeat(job.classes, len(unseen.rows) // 2)]
    sheet.add(under, truths, replace(look.HEADING, size=9, align="center"), merge=(1, SIDE))
    _verdicts(front, job, f"{name} unseen", under.shifted(1, 0), tested[-1][:, 0], chance[0])
    add_chart(front, name, run.losses, loss, step, (_KERNELS_ROW - 1, _RIGHT + 1))
    return bands.weights.kernels, run


def _working(workbook: Workbook, name: str) -> Sheet:
    return workbook.add_sheet(name, 4.5, gridlines=False)


def add_learning(
    workbook: Workbook, numbers: Mapping[str, Array], palette: Palette, starter: bool
) -> None:
    """A starter's heading does not say what the kernels become."""
    learnt = _add_job(workbook, _LEARN_STARTER if starter else LEARN, numbers, palette)
    _add_job(workbook, TRANSFER, numbers, palette, learnt)
