"""Flattening: maps become one list."""

from dataclasses import dataclass
from math import prod

from sheetcnn.arrays import Shape
from sheetcnn.network.layer import Layer
from sheetcnn.spreadsheet.formula import Cells, Formula


@dataclass(frozen=True)
class Flatten(Layer):
    """Map by map, row by row."""

    def output_shape(self, shape: Shape) -> Shape:
        return (prod(shape),)


def flatten(source: Cells) -> Formula:
    return source.reshape(-1)


def flatten_back(source: Cells, gradient: Cells) -> Formula:
    return gradient.reshape(*source.shape)
