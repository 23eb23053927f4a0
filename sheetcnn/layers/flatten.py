"""Flattening: maps become one list."""

from dataclasses import dataclass
from math import prod

from sheetcnn.arrays import Shape
from sheetcnn.network.cells import BackwardCells, ForwardCells
from sheetcnn.network.layer import Layer
from sheetcnn.spreadsheet.formula import Cells, Formula


@dataclass(frozen=True)
class Flatten(Layer):
    """Map by map, row by row."""

    kind = "flatten"
    default_name = "Flatten"
    proportional = True
    names_cells = True

    def output_shape(self, shape: Shape) -> Shape:
        return (prod(shape),)

    def forward(self, cells: ForwardCells) -> Formula:
        return flatten(cells.source)

    def backward(self, cells: BackwardCells) -> Formula:
        return flatten_back(cells.source, cells.gradient)


def flatten(source: Cells) -> Formula:
    return source.reshape(-1)


def flatten_back(source: Cells, gradient: Cells) -> Formula:
    return gradient.reshape(*source.shape)
