"""A dense layer: every input is weighed for every unit."""

from dataclasses import dataclass, replace
from typing import Any

from sheetcnn.arrays import Shape
from sheetcnn.limits import MAX_CELLS
from sheetcnn.network.cells import BackwardCells, ForwardCells, Operands
from sheetcnn.network.layer import Layer, Weighted
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import SUMPRODUCT
from sheetcnn.toml_table import Table


@dataclass(frozen=True)
class Dense(Weighted):
    """Weights are (units, inputs), so that z = Wx + b."""

    units: int

    kind = "dense"
    default_name = "Dense"
    default_weights_name = "Weights"
    proportional = True

    @classmethod
    def read_settings(cls, table: Table, weights: Shape) -> dict[str, Any]:
        typed = weights[0] if weights else None
        return {"units": table.whole("units", typed, low=1, high=MAX_CELLS)}

    def output_shape(self, shape: Shape) -> Shape:
        self._vector(shape)
        return (self.units,)

    def weights_shape(self, shape: Shape) -> Shape:
        return self.units, self._vector(shape)[0]

    def forward(self, cells: ForwardCells) -> Formula:
        return dense(cells.source, cells.weights, cells.bias)

    def backward(self, cells: BackwardCells) -> Formula:
        return dense_back(cells.weights, cells.gradient_row())

    def learn(self, cells: BackwardCells) -> tuple[Formula, Formula]:
        return dense_learn(cells.source, cells.gradient_row()), cells.gradient

    def note(self, cells: Operands) -> str:
        return self.say("note_bias" if cells.bias else "note", source=cells.source.sheet)

    def with_outputs(self, count: int) -> Layer:
        return replace(self, units=count)


def plus_bias(formula: Formula, bias: Cells | None) -> Formula:
    return formula if bias is None else formula + bias


def dense(source: Cells, weights: Cells, bias: Cells | None) -> Formula:
    """Each input times its weight, all added up."""
    return plus_bias(SUMPRODUCT(source.fixed().span(-1)[..., None], weights.span(-1)), bias)


def dense_back(weights: Cells, gradient_row: Cells) -> Formula:
    """Each of an input's weights times the gradient of the number that it fed, all added up."""
    return SUMPRODUCT(weights.span(-2), gradient_row.fixed().span(-1)[..., None])


def dense_learn(source: Cells, gradient_row: Cells) -> Formula:
    """A weight's gradient: its input times the gradient of the number that it fed."""
    return source.fixed(rows=False)[..., None, :] * gradient_row.fixed(columns=False)[..., None]
