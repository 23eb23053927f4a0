"""Pooling: the largest, or the average, of each window."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.network.layer import Layer, Pair
from sheetcnn.spreadsheet.formula import Cells, Formula, Range
from sheetcnn.spreadsheet.functions import (
    ADDRESS,
    AVERAGE,
    COLUMN,
    IF,
    IFERROR,
    INDEX,
    MATCH,
    MAX,
    OFFSET,
    ROW,
    SUM,
    SUMIF,
)

PoolMode = Literal["max", "average"]
POOLS = {"max": MAX, "average": AVERAGE}
_NO_DOLLARS = 4  # ADDRESS then gives B3 rather than $B$3


@dataclass(frozen=True)
class Pool(Layer):
    mode: PoolMode = "max"
    size: Pair = (2, 2)
    stride: Pair = (2, 2)

    def output_shape(self, shape: Shape) -> Shape:
        return shape[0], *self._slide(shape, "pool window", self.size, self.stride)


def pool(source: Cells, mode: PoolMode, size: Pair, stride: Pair) -> Formula:
    """The largest, or the average, of each window."""
    return POOLS[mode](source.window(size, stride))


def winner(source: Cells, result: Cells, size: Pair, stride: Pair) -> Formula:
    """The address of each window's first largest cell. MATCH tries one row after another."""
    windows = source.window(size, stride)
    found = []
    for down in range(size[0]):
        row = Range(windows.first.shifted(down, 0), windows.first.shifted(down, size[1] - 1))
        column = row.first.columns + MATCH(result, row, 0)
        found.append(ADDRESS(row.first.rows + 1, column, _NO_DOLLARS))
    formula = found.pop()
    while found:
        formula = IFERROR(found.pop(), formula)
    return formula


def winner_by_rows(
    source: Cells, row_tops: Cells, result: Cells, size: Pair, stride: Pair
) -> Formula:
    """The same for tall windows, given the largest number in each row of each window."""
    windows = source.window(size, stride)
    row = MATCH(result, row_tops.window((size[0], 1), (stride[0], 1)), 0)
    column = MATCH(result, INDEX(windows, row, 0), 0)
    return ADDRESS(windows.first.rows + row, windows.first.columns + column, _NO_DOLLARS)


def max_pool_back(addresses: Array, winners: Cells | Range, gradient: Cells | Range) -> Formula:
    """The winner takes the gradient. Ranges stand for overlapping windows, which add up."""
    if isinstance(winners, Range):
        return SUMIF(winners, addresses, gradient)
    return IF(winners.equals(addresses), gradient, 0)


def average_pool_back(gradient: Cells | Range, size: Pair) -> Formula:
    """Every cell of a window takes an equal share."""
    return (SUM(gradient) if isinstance(gradient, Range) else gradient) / int(np.prod(size))


def pool_at_a1(source: Cells, mode: PoolMode, size: Pair, stride: Pair) -> Formula:
    """The same text in every cell, so that it can be filled. Both maps must start in A1."""
    down, across = (ROW() - 1) * stride[0], (COLUMN() - 1) * stride[1]
    return POOLS[mode](OFFSET(source[0, 0, 0].fixed(), down, across, *size))
