"""The sigmoid: every number is squeezed to between 0 and 1."""

from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Activation
from sheetcnn.spreadsheet.formula import Cells, Formula, Term
from sheetcnn.spreadsheet.functions import EXP, MAX

SIGMOID_FLOOR = -700  # e^700 is near the largest number that a sheet can hold


class Sigmoid(Activation):
    """1 / (1 + e^−z), between 0 and 1."""

    kind = "sigmoid"
    default_name = "Sigmoid"
    loss = "log_loss"

    def forward(self, cells: ForwardCells) -> Formula:
        return sigmoid(cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        return sigmoid_back(cells.result, cells.gradient)


def sigmoid(source: Term) -> Formula:
    return plain_sigmoid(MAX(source, SIGMOID_FLOOR))


def plain_sigmoid(source: Cells | Formula) -> Formula:
    """Without the guard against overflow."""
    return 1 / (1 + EXP(-source))


def sigmoid_back(result: Cells, gradient: Term) -> Formula:
    return gradient * result * (1 - result)
