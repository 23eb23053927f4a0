"""Blocks become rows of XML, a band of rows at a time.

A mould is a band's XML with holes for the values, so the next pupil's numbers can go in it too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.spreadsheet.dialects import Slot
from sheetcnn.spreadsheet.formula import Cells
from sheetcnn.spreadsheet.workbook import Block, Sheet, Style
from sheetcnn.spreadsheet.write.cell_xml import HOLE, Template, Value, digits, mixed_values

CellXml = Callable[[Block, bool], Template]  # of a block, and whether merged cells cover it
RowXml = Callable[[int, list[int], list[str]], str]  # of its number, filled columns and their XML

_CELLS_AT_A_TIME = 10_000


def covered_style(block: Block) -> Style:
    """Excel draws a merged cell's border from the cells that it hides."""
    return Style(border=block.style.border)


@cache
def _steps(merge: tuple[int, int]) -> Array:
    """Down and across, from a merged cell to each that it hides."""
    return np.indices(merge).reshape(2, 1, -1)[..., 1:]


def _covered(sheet: Sheet) -> Iterator[Block]:
    """The cells that merged ones hide, as one block for each colour of border."""
    hidden: dict[str | None, tuple[Block, list[Array]]] = {}
    for block in sheet.blocks:
        if block.merge != (1, 1):
            corners = np.array([block.cells.rows, block.cells.columns]).reshape(2, -1, 1)
            _, places = hidden.setdefault(block.style.border, (block, []))
            places.append((corners + _steps(block.merge)).reshape(2, -1))
    for block, places in hidden.values():
        yield Block(Cells(sheet.name, *np.hstack(places)), None, covered_style(block))


class _Part:
    """Cells that share a template."""

    def __init__(self, block: Block, template: Template) -> None:
        self.cells, self.values = block.cells, block.values
        self.is_numbers = block.values is not None and block.values.dtype.kind not in "UO"
        self.slots = [piece for piece in template if isinstance(piece, Slot)]
        self.holes = [
            piece
            for piece in template
            if isinstance(piece, Value) and (HOLE in piece.number or not self.is_numbers)
        ]
        self.template = "".join(map(self._format, template))

    def _format(self, piece: str | Slot | Value) -> str:
        if isinstance(piece, Value):
            return piece.number if self.is_numbers else HOLE
        return piece.replace("%", "%%") if isinstance(piece, str) else "%s"

    @cached_property
    def _by_row(self) -> tuple[Array, Array]:
        """The cells' positions in the block, and their rows, sorted so that a band is a slice."""
        rows = self.cells.rows.ravel()
        order = np.argsort(rows, kind="stable")
        return order, rows[order]

    def band(self, top: int, end: int, width: int) -> tuple[Any, Array, list[str]]:
        """Of the cells in these rows: their index, their places in reading order, and their XML."""
        cells, shape = self.cells, self.cells.shape or (1,)
        index: Any = ...
        if cells.bounds[0] < top or cells.bounds[2] >= end:
            order, rows = self._by_row
            index = np.unravel_index(order[slice(*rows.searchsorted((top, end)))], shape)
        rows, columns = (each.reshape(shape)[index].ravel() for each in (cells.rows, cells.columns))
        fields = zip(*(slot.take(shape, index) for slot in self.slots), strict=True)
        texts = (
            list(map(self.template.__mod__, fields))
            if self.slots
            else [self.template % ()] * len(rows)
        )
        return index, rows * np.int64(width) + columns, texts


@dataclass(frozen=True, eq=False)
class _Mould:
    pieces: list[bytes]  # every second one is a hole
    sources: list[tuple[int, Any]]  # the parts whose values go in, numbers first, and which values
    order: Array  # from the order of the sources to that of the holes

    def filled(self, parts: list[_Part], sheet: str) -> bytes:
        numbers, others = [], []
        for position, index in self.sources:
            part = parts[position]
            assert part.values is not None
            if part.is_numbers:
                numbers.append(part.values[index].ravel())
            else:
                for hole in part.holes:
                    others += mixed_values(hole, part.values[index], sheet)
        spelt = digits(np.concatenate(numbers), sheet) if numbers else []
        self.pieces[1::2] = np.array(spelt + others, dtype=object)[self.order].tolist()
        return b"".join(self.pieces)


def _moulds(sheet: Sheet, parts: list[_Part], row: RowXml) -> Iterator[_Mould]:
    height, width = sheet.extent()
    step = max(1, _CELLS_AT_A_TIME // width)
    for top in range(0, height, step):
        end = min(top + step, height)
        found, holes, sources = [np.empty(0, np.int64)], [np.empty(0, np.int64)], []
        texts: list[str] = []
        for position, part in enumerate(parts):
            if part.cells.bounds[0] < end and part.cells.bounds[2] >= top:
                index, places, xml = part.band(top, end, width)
                found.append(places)
                texts += xml
                if part.holes and xml:
                    sources.append((position, index))
                    holes += [places] * len(part.holes)
        places = np.concatenate(found)
        order = np.argsort(places, kind="stable")
        places = places[order]
        if (twice := places[1:][places[1:] == places[:-1]]).size:
            raise ValueError(f"Two blocks on {sheet.name} cover {divmod(int(twice[0]), width)}")
        ordered, columns = np.array(texts, dtype=object)[order].tolist(), (places % width).tolist()
        edges = places.searchsorted(np.arange(top, end + 1) * width).tolist()
        rows = "".join(
            row(number, columns[start:stop], ordered[start:stop])
            for number, (start, stop) in enumerate(pairwise(edges), top)
        )
        between = rows.encode().split(HOLE.encode())
        pieces = [b""] * (2 * len(between) - 1)
        pieces[::2] = between
        yield _Mould(pieces, sources, np.argsort(np.concatenate(holes), kind="stable"))


def sheet_rows(sheet: Sheet, cell: CellXml, row: RowXml) -> Iterator[bytes]:
    """Every row down to the last in use."""
    parts = [_Part(block, cell(block, False)) for block in sheet.blocks]
    parts += [_Part(block, cell(block, True)) for block in _covered(sheet)]
    parts.sort(key=lambda part: not part.is_numbers)
    return (mould.filled(parts, sheet.name) for mould in _moulds(sheet, parts, row))
