"""ReLU: negative numbers become 0."""

from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Activation
from sheetcnn.spreadsheet.formula import Formula, Term
from sheetcnn.spreadsheet.functions import IF, MAX


class ReLU(Activation):
    """The larger of each number and zero."""

    kind = "relu"
    default_name = "ReLU"
    proportional = True

    def forward(self, cells: ForwardCells) -> Formula:
        return relu(cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        return relu_back(cells.source, cells.gradient)


def relu(source: Formula) -> Formula:
    """The larger of the cell and zero."""
    return MAX(0, source)


def relu_back(source: Formula, gradient: Term) -> Formula:
    """The gradient passes wherever the number did."""
    return IF(source > 0, gradient, 0)
