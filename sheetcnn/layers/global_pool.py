"""Global pooling: one number for each whole map."""

from dataclasses import dataclass

from sheetcnn.arrays import Shape
from sheetcnn.layers.pool import POOLS, PoolMode
from sheetcnn.network.layer import Layer
from sheetcnn.spreadsheet.formula import Cells, Formula


@dataclass(frozen=True)
class GlobalPool(Layer):
    """One number for each whole map."""

    mode: PoolMode = "average"

    def output_shape(self, shape: Shape) -> Shape:
        return (self._maps(shape)[0],)


def global_pool(source: Cells, mode: PoolMode) -> Formula:
    return POOLS[mode](source.span(-2, -1))
