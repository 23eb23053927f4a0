"""Tanh: every number is squeezed to between −1 and 1."""

from dataclasses import dataclass

from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Activation
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import TANH


@dataclass(frozen=True)
class Tanh(Activation):
    """The hyperbolic tangent, between −1 and 1."""

    kind = "tanh"
    default_name = "Tanh"

    def forward(self, cells: ForwardCells) -> Formula:
        return tanh(cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        return tanh_back(cells.result, cells.gradient)


def tanh(source: Cells) -> Formula:
    return TANH(source)


def tanh_back(result: Cells, gradient: Cells) -> Formula:
    return gradient * (1 - result**2)
