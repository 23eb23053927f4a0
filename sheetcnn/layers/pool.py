"""Pooling: the largest, or the average, of each window."""

from dataclasses import dataclass
from math import prod
from typing import Any, Literal, get_args

import numpy as np

from sheetcnn.arrays import Array, Shape
from sheetcnn.network.cells import BackwardCells, ForwardCells, Operands, Rule, Working, addresses
from sheetcnn.network.layer import Pair, Sliding, read_pair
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
from sheetcnn.toml_table import Table

PoolMode = Literal["max", "average"]
POOLS = {"max": MAX, "average": AVERAGE}
TALLEST_PLAIN_WINDOW = 4  # taller ones find their winner by rows, to keep the formula short
_NO_DOLLARS = 4  # ADDRESS then gives B3 rather than $B$3


@dataclass(frozen=True)
class Pool(Sliding):
    mode: PoolMode = "max"
    size: Pair = (2, 2)
    stride: Pair = (2, 2)

    kind = "pool"
    default_name = "Pool"
    proportional = True

    @classmethod
    def read_settings(cls, table: Table, weights: Shape) -> dict[str, Any]:
        size = read_pair(table, "size", cls.size)
        mode = table.choice("mode", get_args(PoolMode), cls.mode)
        return {"mode": mode, "size": size, "stride": read_pair(table, "stride", size)}

    def output_shape(self, shape: Shape) -> Shape:
        return shape[0], *self._slide(shape, "pool window")

    def working_cells(self, shape: Shape) -> int:
        result = self.output_shape(shape)
        row_tops = prod(shape[:2]) * result[2] if self.size[0] > TALLEST_PLAIN_WINDOW else 0
        return prod(result) + row_tops if self.mode == "max" else 0

    def forward(self, cells: ForwardCells) -> Formula:
        is_one_map = cells.source.shape[0] == 1  # a lone map starts in A1
        return pool(cells.source, self.mode, self.size, self.stride, at_a1=is_one_map)

    def backward(self, cells: BackwardCells) -> Rule:
        shape = self.output_shape(cells.source.shape)  # a global pool's cells are a vector
        winners = self._winners(cells, cells.result.reshape(*shape)) if self.mode == "max" else None
        return pool_back(cells.source, self, cells.gradient.reshape(*shape), winners)

    def _winners(self, cells: BackwardCells, result: Cells) -> Cells:
        source = cells.source
        if self.size[0] <= TALLEST_PLAIN_WINDOW:
            formula = winner(source, result, self.size, self.stride)
        else:
            each_row = pool(source, "max", (1, self.size[1]), (1, self.stride[1]))
            name, note = f"Rows {self.name}", self.say("rows", source=source.sheet)
            tops = cells.add_sheet(Working("rows", self, name, note, each_row, "maps"))
            formula = winner_by_rows(source, tops, result, self.size, self.stride)
        name, note = f"Winners {self.name}", self.say("winners", source=source.sheet)
        note = f"{note} {self.say('ties')}"
        return cells.add_sheet(Working("winners", self, name, note, formula, "addresses"))

    def summary(self) -> str:
        return self.say(f"{self.mode}.summary")

    def note(self, cells: Operands) -> str:
        sentences = [self.say(f"{self.mode}.note", source=cells.source.sheet), self._moves()]
        sides = zip(cells.source.shape[1:], self.size, self.stride, strict=True)
        if any((length - size) % step for length, size, step in sides):
            sentences.append(self.say("leftover"))
        return " ".join(sentences)

    def back_summary(self) -> str:
        return self.say(f"{self.mode}.back_summary")

    def back_note(self, cells: BackwardCells) -> str:
        sentences = [self.say(f"{self.mode}.back_note", gradient=cells.gradient.sheet)]
        if self.mode == "max":
            sentences.append(self.say("ties"))
        if self.overlaps:
            sentences.append(self.say("overlap"))
        return " ".join(sentences)

    @property
    def overlaps(self) -> bool:
        return any(side > step for side, step in zip(self.size, self.stride, strict=True))

    def commutes(self, flips: bool, shifts: bool) -> bool:
        return self.mode == "average" or not flips


def pool(source: Cells, mode: PoolMode, size: Pair, stride: Pair, at_a1: bool = False) -> Formula:
    """The largest, or the average, of each window.

    If both maps start in A1, OFFSET can find the window. Then every cell has the same text, so
    that pupils can fill it.
    """
    windows: Formula = source.window(size, stride)
    if at_a1:
        down, across = (ROW() - 1) * stride[0], (COLUMN() - 1) * stride[1]
        windows = OFFSET(source[0, 0, 0].fixed(), down, across, *size)
    return POOLS[mode](windows)


def pool_back(source: Cells, layer: Pool, gradient: Cells, winners: Cells | None) -> Rule:
    """Each cell's gradient comes from the windows that it lay in. A leftover edge gets none."""
    (rows, top, bottom), (columns, left, right) = map(
        _covering, source.shape[1:], layer.size, layer.stride
    )

    def windows(cells: Cells) -> Cells | Range:
        first, last = cells[:, top[:, None], left], cells[:, bottom[:, None], right]
        return Range(first, last) if layer.overlaps else first

    inside = (slice(None), rows[:, None], columns)
    if winners is None:
        return Rule(average_pool_back(windows(gradient), layer.size), inside)
    # The winner takes the gradient. Where windows overlap, all that a cell won add up.
    own = addresses(source[inside])
    if layer.overlaps:
        return Rule(SUMIF(windows(winners), own, windows(gradient)), inside)
    return Rule(IF(windows(winners).equals(own), windows(gradient), 0), inside)


def average_pool_back(gradient: Cells | Range, size: Pair) -> Formula:
    """Every cell of a window takes an equal share."""
    return (SUM(gradient) if isinstance(gradient, Range) else gradient) / prod(size)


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


def _covering(length: int, size: int, stride: int) -> tuple[Array, Array, Array]:
    """Along one side: the cells that lie in any window, and the first and last window of each."""
    cells = np.arange(length)
    first = np.maximum(0, -((size - 1 - cells) // stride))
    last = np.minimum(cells // stride, (length - size) // stride)
    used = first <= last
    return cells[used], first[used], last[used]
