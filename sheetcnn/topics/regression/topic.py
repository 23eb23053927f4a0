"""A line and a logistic curve, fitted step by step."""

from collections.abc import Collection

import numpy as np

from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.topics.regression.fitting import LINE, LOGISTIC, STEPS, add_fit
from sheetcnn.topics.regression.practice import add_log_loss, add_one_step
from sheetcnn.topics.topic import Numbers, Topic, as_numbers

# No threshold gets all of these right, so the loss has a lowest point to settle at.
_MELTED = ([0, 0, 1, 0, 1, 1], [0, 1, 0, 1, 1, 1], [0, 0, 0, 1, 0, 1])


class RegressionTopic(Topic):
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
                "Logistic y": _MELTED[0],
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
        slope, level = rng.integers(1, 3), rng.integers(5, 9)
        scatter = rng.permutation([-1, -1, 0, 1, 1])
        start = rng.integers(1, 4, 2)
        errors = rng.choice([-1, 1]) * rng.permutation([1, 2, int(rng.integers(1, 3))])
        return numbers | as_numbers(
            {
                "Line y": slope * numbers["Line x"] + level + scatter,
                "Logistic y": _MELTED[rng.integers(len(_MELTED))],
                "Step y": start[0] * numbers["Step x"] + start[1] - errors,
                "Step weights": start,
                "Chance x": [-rng.integers(1, 4), 0, rng.integers(1, 3), rng.integers(3, 5)],
            }
        )

    def workbook(self, numbers: Numbers, undone: Collection[str] = ()) -> Workbook:
        workbook, numbers = Workbook(), self.standard() | numbers
        for fit, add_practice in ((LINE, add_one_step), (LOGISTIC, add_log_loss)):
            add_fit(workbook, fit, numbers, self.palette, starter=bool(undone))
            add_practice(workbook, numbers, self.palette)
        workbook.sheets.sort(key=lambda sheet: sheet.name.endswith(" steps"))
        return workbook
