"""Kernels that learn to find stripes, and are then borrowed to tell letters apart."""

from collections.abc import Collection

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.reference.descent import Run
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table
from sheetcnn.topics.kernel_learning.experiments import (
    LEARN,
    TRANSFER,
    Experiment,
    add_learning,
    first_kernels,
)
from sheetcnn.topics.kernel_learning.practice import add_practice
from sheetcnn.topics.kernel_learning.steps import KERNELS, SIDE, SIZE
from sheetcnn.topics.topic import Choices, Numbers, Topic, as_numbers

# Nine odd tenths never add up to 0, where rounding would decide what ReLU passes back.
_STARTS = (-0.3, -0.1, 0.1, 0.3)


def _pictures(*pictures: str) -> Array:
    """# is white and . is black."""
    marks = np.array([[list(row) for row in picture.split()] for picture in pictures])
    return np.where(marks == "#", 1.0, -1.0)


def _stripes(*patterns: str) -> Array:
    """Each pattern running across, and then each running down."""
    across = _pictures(*(" ".join(mark * SIDE for mark in pattern) for pattern in patterns))
    return np.concatenate([across, across.swapaxes(1, 2)])


def _smudged(pictures: Array) -> Array:
    """With one wrong pixel each."""
    number = np.arange(len(pictures))
    pictures[number, (3 * number + 1) % SIDE, (number + 3) % SIDE] *= -1
    return pictures


def _letters(*pictures: str) -> Array:
    """# is ink, which is black."""
    return -_pictures(*pictures)


_AT_THE_START = as_numbers({"Learn step": 0})  # where pupils begin
SHARED = as_numbers(
    {
        "Learn pictures": _stripes("#.#.#", ".#.#.", ".#..#"),
        "Learn labels": [0, 0, 0, 1, 1, 1],
        "Learn unseen": _smudged(_stripes(".##.#", "#..#.", "##.#.")),
        "Learn bias": 0,
        "Learn rate": 0.15,
        "Learn frozen": 0,
        "Learn step": LEARN.steps,
        "Transfer pictures": _letters(
            "##### #.... ##### #.... #####",
            "####. #.... ####. #.... ####.",
            "##### #.#.# #.#.# #.#.# #.#.#",
            "..... ##### #.#.# #.#.# #.#.#",
        ),
        "Transfer labels": [0, 0, 1, 1],
        "Transfer unseen": _letters(
            ".#### .#... .#### .#... .####",
            "##### #.... ####. #.... #####",
            "##### #.#.# #.#.# #.#.# #...#",
            "####. #.#.# #.#.# #.#.# #.#.#",
        ),
        "Transfer weights": [0, 0],
        "Transfer bias": 0,
        "Transfer rate": 0.5,
        "Transfer frozen": 1,
        "Transfer from": LEARN.steps,
        "Transfer step": TRANSFER.steps,
        "Rate": 0.1,
    }
)


def stripiness(kernel: Array) -> float:
    """The share of a kernel's variation that is from row to row, and not along its rows."""
    return float(kernel.mean(axis=1).var() / kernel.var())


def _succeeds(experiment: Experiment, numbers: Numbers, run: Run) -> bool:
    """The loss falls at every step, and it is sure and right about every unseen picture."""
    chances = experiment.test(numbers, run.networks[-1])[-1][:, 0]
    return bool(
        (np.diff(run.losses) < 0).all()
        and run.losses[-1] < run.losses[0] / 12
        and np.abs(chances - numbers[f"{experiment.name} labels"]).max() < 0.3
        and np.abs(run.values[1]).min() > 1e-9
    )


def suits_lesson(numbers: Numbers) -> bool:
    """Whether stripes emerge, and both experiments succeed, but fail with the first kernels."""
    first = first_kernels(numbers)
    run = LEARN.run(numbers, first)
    last = run.weights["Output"].values[-1]
    return (
        min(stripiness(last[0, 0]), stripiness(last[1, 0].T)) > 0.9
        and _succeeds(LEARN, numbers, run)
        and _succeeds(TRANSFER, numbers, TRANSFER.run(numbers, last))
        and all(
            run.losses[-1] > run.losses[0] / 2
            for experiment in (LEARN, TRANSFER)
            for run in [experiment.run(numbers | {f"{experiment.name} frozen": np.array(1)}, first)]
        )
    )


def _practice(rng: np.random.Generator) -> Numbers:
    """A kernel that fires weakly on one kind of stripe, so that its gradient is that stripe."""
    picture = _stripes("#.#.#", ".#.#.")[rng.integers(2)]
    strength, rate = rng.integers(1, 5), rng.integers(1, 4) / 10
    while True:
        kernel = rng.integers(-1, 2, SIZE)
        if abs((kernel * picture[:3, :3]).sum()) == strength and np.count_nonzero(kernel) >= 5:
            return as_numbers({"Picture": picture, "Kernel": kernel, "Rate": rate})


class KernelLearningTopic(Topic):
    def __init__(self, table: Table, choices: Choices) -> None:
        """With `derive`, the sheets name each gradient in symbols and do not give its rule."""
        super().__init__(table, choices)
        self.derive = table.flag("derive")

    def standard(self) -> Numbers:
        kernels = (
            np.array(
                [[[3, 1, -1], [3, -1, 3], [-3, 1, -3]], [[1, -3, -1], [-3, -1, 1], [3, 3, -1]]]
            )
            / 10
        )
        return SHARED | as_numbers(
            {
                "Learn kernel 1": kernels[0],
                "Learn kernel 2": kernels[1],
                "Learn weights": [-0.2, 0.3],
                "Picture": _stripes("#.#.#")[0],
                "Kernel": [[1, 0, -1], [0, -1, 1], [1, -1, 1]],
            }
        )

    def variant(self, rng: np.random.Generator) -> Numbers:
        while True:
            kernels = rng.choice(_STARTS, (KERNELS, *SIZE))
            if any(np.ptp(k) < 0.5 or max(stripiness(k), stripiness(k.T)) > 0.4 for k in kernels):
                continue
            weights = rng.choice([0.2, 0.3], KERNELS) * [-1, 1]
            numbers = SHARED | {"Learn weights": weights}
            numbers |= {f"Learn kernel {n}": kernel for n, kernel in enumerate(kernels, 1)}
            if suits_lesson(numbers):
                return numbers | _practice(rng) | _AT_THE_START

    def workbook(self, numbers: Numbers, undone: Collection[str] = ()) -> Workbook:
        workbook, numbers = Workbook(), self.standard() | numbers
        if undone:
            numbers |= _AT_THE_START
        add_learning(workbook, numbers, self.palette, starter=bool(undone))
        add_practice(workbook, numbers, self.palette, self.derive)
        order = ["Learn", "Practice", "Transfer"]
        workbook.sheets.sort(key=lambda sheet: [*order, sheet.name].index(sheet.name))
        return workbook
