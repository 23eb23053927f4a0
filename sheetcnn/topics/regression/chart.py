"""What is drawn over a regression's data: the model, and its errors or its threshold."""

from dataclasses import dataclass

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.sigmoid import sigmoid
from sheetcnn.network.model import Network
from sheetcnn.reference.forward import forward_batch
from sheetcnn.sheets import look
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import MAX, MIN
from sheetcnn.spreadsheet.workbook import Block, Series
from sheetcnn.topics.panel import GREY, ORANGE, Panel, with_decimals

_CURVE_POINTS, _THRESHOLD = 25, 0.5
_MODEL_COLUMN, _EXTRA_COLUMN = 3, 6
_STYLE = with_decimals(3, 9)


@dataclass(frozen=True, eq=False)
class ChartPoints:
    """Lays out each series' points from the row `top` down. `w` and `b` are the network's."""

    panel: Panel
    top: int
    network: Network
    w: Cells
    b: Cells
    logistic: bool

    def _add_heights(self, xs: Block) -> Block:
        """The model at each x, in the next column."""
        score = self.w * xs.cells + self.b
        formula = sigmoid(score) if self.logistic else score
        heights = forward_batch(self.network, np.reshape(np.asarray(xs.values), (-1, 1)))[-1][:, 0]
        return self._add(xs.cells.shifted(0, 1), heights, formula)

    def _add(self, cells: Cells, values: Array | float | None, formula: Formula | None) -> Block:
        return self.panel.sheet.add(cells, values, _STYLE, formula)

    def model(self, label: Block, x: Block) -> Series:
        assert x.values is not None
        self.panel.column_heads(self.top - 1, _MODEL_COLUMN, "point_heads")
        share, area = np.linspace(0, 1, _CURVE_POINTS if self.logistic else 2), x.cells.whole()
        xs = self._add(
            self.panel.sheet.at(self.top, _MODEL_COLUMN, share.shape),
            x.values.min() + share * np.ptp(x.values),
            MIN(area) + (MAX(area) - MIN(area)) * share,
        )
        return Series(label, xs, self._add_heights(xs), look.BLUE)

    def threshold(self, xs: Block) -> Series:
        label = self.panel.label(
            self.top - 1, _EXTRA_COLUMN, "threshold", look.HEADER, at=_THRESHOLD
        )
        level = self._add(
            self.panel.sheet.at(self.top, _EXTRA_COLUMN, xs.cells.shape), _THRESHOLD, None
        )
        return Series(label, xs, level, GREY, "dotted")

    def errors(self, data: Series) -> Series:
        """A stick from the model to each point: its two ends, then a blank row as a break."""
        label = self.panel.label(self.top - 1, _EXTRA_COLUMN, "errors", look.HEADER, 2)
        count = data.x.cells.rows.size
        rows = self.panel.sheet.at(self.top, _EXTRA_COLUMN, (3 * count,))
        on_model, on_point = (
            self._add(rows[end::3], data.x.values, data.x.cells) for end in (0, 1)
        )
        heights = self._add_heights(on_model)
        self._add(on_point.cells.shifted(0, 1), data.y.values, data.y.cells)

        def sticks(cells: Cells, starts: Block, ends: Block) -> Block:
            values = np.full((count, 3), "", dtype=object)
            values[:, 0], values[:, 1] = starts.values, ends.values
            return Block(cells, values.ravel(), _STYLE)

        xs, ys = sticks(rows, data.x, data.x), sticks(rows.shifted(0, 1), heights, data.y)
        return Series(label, xs, ys, ORANGE)
