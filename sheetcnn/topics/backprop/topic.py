"""One step of learning through a tiny CNN, and gradients that vanish."""

from collections.abc import Collection

import numpy as np

from sheetcnn.reference.forward import forward_batch
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table
from sheetcnn.topics.backprop.tiny_cnn import SIDE, add_tiny_cnn, one_step, tiny_network
from sheetcnn.topics.backprop.vanishing import add_vanishing
from sheetcnn.topics.topic import Choices, Numbers, Topic, as_numbers

_SETTINGS = {"Rate": 0.01, "Which": 1, "Nudge": 0.001, "Deep input": 1, "Deep weight": 1}


def suits_lesson(numbers: Numbers) -> bool:
    """Every weight of the kernel moves, the numbers suit paper, and the loss more than halves."""
    run = one_step(numbers)
    slopes = np.abs(run.slopes["Output"].values[0])
    return bool(slopes.min() > 0 and slopes.max() <= 20 and run.losses[1] < run.losses[0] / 2)


class BackpropTopic(Topic):
    def __init__(self, table: Table, choices: Choices) -> None:
        """With `derive`, the sheets name each gradient in symbols and do not give its rule."""
        super().__init__(table, choices)
        self.derive = table.flag("derive")

    def standard(self) -> Numbers:
        picture = [list(map(int, row)) for row in ("20100", "11120", "00101", "01202", "21112")]
        weights = {"Kernel": [[1, 2], [-1, -2]], "Weights": [[-1, 2], [1, 1]]}
        return as_numbers({"Picture": picture, "Target": 5, **weights, **_SETTINGS})

    def variant(self, rng: np.random.Generator) -> Numbers:
        """ReLU stops one block of four. The others have no tie, so a nudge agrees with them."""
        while True:
            kernel = rng.permutation([1, -1, rng.choice([1, 2]), -2])
            weights = rng.permutation([1, 2, -1, rng.choice([1, 2])])
            pictures = rng.integers(0, 3, (400, 1, SIDE, SIDE))
            _, output, *_, prediction = forward_batch(tiny_network(kernel, weights), pictures)
            blocks = np.sort(output.reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4))
            best, second = blocks[..., -1], blocks[..., -2]
            clear = ((best > 0) & (best > second) & (best <= 5)).sum(axis=1) == 3
            for n in np.flatnonzero(clear & (best < 0).any(axis=1)):
                drawn = {"Picture": pictures[n], "Kernel": kernel, "Weights": weights}
                drawn["Target"] = prediction[n, 0] + rng.choice([-3, -2, 2, 3])
                numbers = as_numbers(_SETTINGS | drawn | {"Deep input": rng.integers(5, 16) / 10})
                if suits_lesson(numbers):
                    return numbers

    def workbook(self, numbers: Numbers, undone: Collection[str] = ()) -> Workbook:
        workbook, numbers = Workbook(), self.standard() | numbers
        add_tiny_cnn(workbook, numbers, self.palette, starter=bool(undone), derive=self.derive)
        add_vanishing(workbook, numbers, self.palette, starter=bool(undone), derive=self.derive)
        return workbook
