"""Softmax: scores become probabilities."""

from dataclasses import dataclass

from sheetcnn.arrays import Shape
from sheetcnn.network.cells import BackwardCells, ForwardCells, Rule
from sheetcnn.network.layer import Layer
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import EXP, MAX, SUM, SUMPRODUCT


@dataclass(frozen=True)
class Softmax(Layer):
    kind = "softmax"
    default_name = "Softmax"
    loss = "cross_entropy"
    columns = ("powers_heading", "result_heading")

    def output_shape(self, shape: Shape) -> Shape:
        return self._vector(shape)

    def forward(self, cells: ForwardCells) -> Rule:
        powers = cells.add_column("powers", exponentials(cells.source))
        return Rule(softmax(powers), percent=True)

    def backward(self, cells: BackwardCells) -> Formula:
        return softmax_back(cells.result, cells.gradient)


def exponentials(source: Cells) -> Formula:
    """Taking the largest score away changes no probability, and nothing can overflow."""
    return EXP(source - MAX(source.fixed().span(-1)[..., None]))


def softmax(powers: Cells) -> Formula:
    """Each exponential's share of their total."""
    return powers / SUM(powers.fixed().span(-1)[..., None])


def softmax_back(result: Cells, gradient: Cells) -> Formula:
    """For a softmax that is not the last layer."""
    average = SUMPRODUCT(result.fixed().span(-1)[..., None], gradient.fixed().span(-1)[..., None])
    return result * (gradient - average)
