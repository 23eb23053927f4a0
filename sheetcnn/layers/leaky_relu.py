"""Leaky ReLU: negative numbers are multiplied by a small slope."""

from dataclasses import dataclass
from typing import Any

from sheetcnn.arrays import Shape
from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Activation
from sheetcnn.spreadsheet.formula import Formula
from sheetcnn.spreadsheet.functions import IF
from sheetcnn.toml_table import Table


@dataclass(frozen=True)
class LeakyReLU(Activation):
    """A slope of 0 makes it a ReLU. Any number is allowed, as in ONNX."""

    slope: float = 0.01

    kind = "leaky_relu"
    default_name = "LeakyReLU"
    proportional = True

    @classmethod
    def read_settings(cls, table: Table, weights: Shape) -> dict[str, Any]:
        return {"slope": float(table.number("slope", cls.slope))}

    def forward(self, cells: ForwardCells) -> Formula:
        """The cell if it is above zero, and otherwise the slope times the cell."""
        return IF(cells.source > 0, cells.source, self.slope * cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        """The gradient is multiplied by the slope wherever the number was."""
        return IF(cells.source > 0, cells.gradient, self.slope * cells.gradient)
