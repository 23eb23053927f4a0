"""A line and a logistic curve, fitted step by step."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table
from sheetcnn.topics.regression.fitting import LINE, LOGISTIC, STEPS, add_fit
from sheetcnn.topics.regression.practice import add_log_loss, add_one_step
from sheetcnn.topics.topic import Choices, Numbers, Topic, as_numbers

# No threshold gets all of these right, so the loss has a lowest point to settle at.
_ANSWERS = ([0, 0, 1, 0, 1, 1], [0, 1, 0, 1, 1, 1], [0, 0, 0, 1, 0, 1])


@dataclass(frozen=True)
class _Data:
    line: str  # the two stories' tables in the catalogue
    logistic: str
    levels: tuple[int, int]  # the range of the line's height at x = 0


_DATA = {
    "cyclists-and-ice": _Data("line", "logistic", (5, 9)),
    "bikes-and-exams": _Data("bikes", "exams", (7, 11)),
}


class RegressionTopic(Topic):
    """The [workbook] table takes `data`, `derive` and `overflow_guard`."""

    def __init__(self, table: Table, choices: Choices) -> None:
        super().__init__(table, choices)
        self.data = _DATA[table.choice("data", list(_DATA), "cyclists-and-ice")]
        self.derive = table.flag("derive")
        # Only for Chance. A large rate can overflow the steps, so they always have the guard.
        self.guarded = table.flag("overflow_guard", True)

    def standard(self) -> Numbers:
        """The line's x is centred on 0, so its rates act alike whatever y is: 0.2 is the limit."""
        return as_numbers(
            {
                "Line x": [-2, -1, 0, 1, 2],
                "Line y": [2, 5, 5, 9, 9],
                "Line w": 0,
                "Line b": 0,
                "Line rates": [0.002, 0.05, 0.21],
                "Line run": 2,
                "Line step": STEPS,
                "Logistic x": [-3, -2, -1, 1, 2, 3],
                "Logistic y": _ANSWERS[0],
                "Logistic w": -0.5,
                "Logistic b": 1,
                "Logistic rates": [0.002, 0.15, 3],
                "Logistic run": 2,
                "Logistic step": STEPS,
                "Step x": [1, 2, 3],
                "Step y": [3, 5, 6],
                "Step weights": [1, 1],
                "Step rate": 0.1,
                "Chance x": [-2, 0, 1, 3],
                "Chance y": [0, 1, 1, 0],
                "Chance weights": [1, 0],
            }
        )

    def variant(self, rng: np.random.Generator) -> Numbers:
        numbers = self.standard()
        slope, level = rng.integers(1, 3), rng.integers(*self.data.levels)
        scatter = rng.permutation([-1, -1, 0, 1, 1])
        start = rng.integers(1, 4, 2)
        errors = rng.choice([-1, 1]) * rng.permutation([1, 2, int(rng.integers(1, 3))])
        return numbers | as_numbers(
            {
                "Line y": slope * numbers["Line x"] + level + scatter,
                "Logistic y": _ANSWERS[rng.integers(len(_ANSWERS))],
                "Step y": start[0] * numbers["Step x"] + start[1] - errors,
                "Step weights": start,
                "Chance x": [-rng.integers(1, 4), 0, rng.integers(1, 3), rng.integers(3, 5)],
            }
        )

    def workbook(self, numbers: Numbers, undone: Collection[str] = ()) -> Workbook:
        workbook, numbers = Workbook(), self.standard() | numbers
        palette, starter = self.palette, bool(undone)
        add_fit(workbook, replace(LINE, story=self.data.line), numbers, palette, starter)
        add_one_step(workbook, numbers, palette, not self.derive)
        add_fit(workbook, replace(LOGISTIC, story=self.data.logistic), numbers, palette, starter)
        add_log_loss(workbook, numbers, palette, not self.derive, self.guarded)
        workbook.sheets.sort(key=lambda sheet: sheet.name.endswith(" steps"))
        return workbook
