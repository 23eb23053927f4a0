"""Tanh: every number is squeezed to between −1 and 1."""

from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Activation
from sheetcnn.spreadsheet.formula import Formula
from sheetcnn.spreadsheet.functions import TANH


class Tanh(Activation):
    """The hyperbolic tangent, between −1 and 1."""

    kind = "tanh"
    default_name = "Tanh"

    def forward(self, cells: ForwardCells) -> Formula:
        return TANH(cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        return cells.gradient * (1 - cells.result**2)
