"""A dense layer: every input is weighed for every unit."""

from dataclasses import dataclass

from sheetcnn.arrays import Shape
from sheetcnn.network.layer import Weighted
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import SUMPRODUCT


@dataclass(frozen=True)
class Dense(Weighted):
    """Weights are (units, inputs), so that z = Wx + b."""

    units: int

    def output_shape(self, shape: Shape) -> Shape:
        self._vector(shape)
        return (self.units,)

    def weights_shape(self, shape: Shape) -> Shape:
        return self.units, self._vector(shape)[0]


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
