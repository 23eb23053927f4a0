"""The part of a pupil's workbook that one task's cells can reach, ready for the engine."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from sheetcnn.marking.calculator import Overwhelmed
from sheetcnn.marking.layout import Layout, Placed
from sheetcnn.marking.rewrite import rewrite
from sheetcnn.packs.scheme import Grid
from sheetcnn.spreadsheet.formula import Bounds, Place, overlap
from sheetcnn.spreadsheet.read.cells import Address, ErrorValue, Value
from sheetcnn.spreadsheet.tokens import Parsed

_MOST_STEPS = 3_000_000  # cells looked at for one task
_MOST_TEXT = 4_000_000  # characters in all its formulas


class Job(NamedTuple):
    """Pupils who wrote the same formulas have equal jobs, whatever their numbers."""

    wanted: Placed
    sheets: tuple[str, ...]
    formulas: tuple[tuple[Address, str], ...]
    constants: tuple[tuple[Address, Value], ...]
    restored: tuple[Placed, ...]
    logical: tuple[Address, ...]  # Python takes FALSE for 0, and a sheet does not


@dataclass
class Reach:
    """Follows references from the wanted cells, and stops at the blocks that are put right."""

    layout: Layout
    wanted: Placed
    right: list[Grid]
    astray: dict[Grid, Placed]  # those of them that are not to be put where they belong
    formulas: dict[Address, str] = field(default_factory=dict)
    constants: dict[Address, Value] = field(default_factory=dict)
    restored: set[Placed] = field(default_factory=set)
    doubt: str = ""  # why the engine's values may not be the pupil's

    def __post_init__(self) -> None:
        self.work = self.layout.work
        self._seen: set[Address] = set()
        self._areas: set[tuple[str, Bounds]] = set()
        self._unread: dict[str, list[tuple[Placed, Bounds]]] = {}
        self._too_far_back = [area for grid in self.right for area in grid.made_from]
        self._steps = self._text = 0
        self._waiting = self.wanted.addresses
        self._seen.update(self._waiting)
        while self._waiting:
            self._visit(self._waiting.pop())

    def _visit(self, address: Address) -> None:
        cell = self.work.sheet(address[0]).cells.get(address[1:])
        if cell is None:
            return
        if not cell.formula:
            if isinstance(cell.value, ErrorValue):
                self.formulas[address] = "NA()"
            else:
                self.constants[address] = cell.value
            return
        if "[" in cell.formula and cell.external:
            self.formulas[address], self.doubt = "NA()", "it reads another file"
            return
        parsed = self.work.parsed(address)
        self.formulas[address] = rewrite(parsed.text, address[1:], self.work.parts.get(address))
        if "__XLUDF.DUMMYFUNCTION" in parsed.functions:  # exported with only its last result
            self.doubt = "it uses a function that works only in Google Sheets"
        self._text += len(self.formulas[address])
        for area in self._areas_of(parsed, address[0]):
            if area not in self._areas:
                self._areas.add(area)
                self._follow(*area)
        if self._steps > _MOST_STEPS or self._text > _MOST_TEXT:
            raise Overwhelmed

    def _areas_of(self, parsed: Parsed, home: str) -> Iterator[tuple[str, Bounds]]:
        """What OFFSET and INDIRECT pick is known only later, so they reach whole sheets."""
        rows, columns = self.work.window
        everything = 0, 0, rows - 1, columns - 1
        for reference in parsed.read:
            _, _, bottom, right = reference.bounds
            if (bottom >= rows or right >= columns) and self.work.sheet(reference.sheet).clipped:
                self.doubt = f"it reads cells past row {rows:,} or column {columns:,}"
            yield reference.sheet, reference.bounds
            # INDEX(…):INDEX(…) and A1:INDEX(…) span cells that neither end names.
            if "OFFSET" in parsed.functions or ":INDEX" in parsed.text.upper():
                yield reference.sheet, everything
        if "INDIRECT" in parsed.functions:
            text = parsed.text.lower()
            for sheet in [name for name in self.work.titles if name in text] or self.work.titles:
                yield sheet, everything
            yield home, everything

    def _right_on(self, sheet: str) -> Iterator[Placed]:
        for grid in self.right:
            if grid in self.astray:
                if self.astray[grid].sheet == sheet:
                    yield self.astray[grid]
            elif self.layout.name_of(grid.sheet) == sheet:
                yield self.layout.home(grid)

    def _follow(self, sheet: str, bounds: Bounds) -> None:
        if any(at == sheet and overlap(area, bounds) for at, area in self._too_far_back):
            self.doubt = "it works from further back in the network than the marker follows"
            return
        if sheet not in self._unread:
            self._unread[sheet] = [(each, each.bounds) for each in self._right_on(sheet)]
        for entry in [each for each in self._unread[sheet] if overlap(each[1], bounds)]:
            self._unread[sheet].remove(entry)
            self.restored.add(entry[0])
            self._seen.update(entry[0].addresses)
        cells, (top, left, bottom, right) = self.work.sheet(sheet).cells, bounds
        size = (bottom - top + 1) * (right - left + 1)
        self._steps += min(size, len(cells))
        places: Iterator[Place]
        if size < len(cells):
            places = product(range(top, bottom + 1), range(left, right + 1))
        else:
            places = (at for at in cells if top <= at[0] <= bottom and left <= at[1] <= right)
        new = [(sheet, *at) for at in places if (sheet, *at) not in self._seen and at in cells]
        self._seen.update(new)
        self._waiting += new

    @property
    def job(self) -> Job:
        placed = {each.grid: each for each in self.restored}
        restored = tuple(placed[each] for each in self.right if each in placed)
        reached = {sheet for sheet, _ in self._areas if sheet in self.work.titles}
        sheets = reached | {each.sheet for each in (self.wanted, *restored)}
        formulas, constants = tuple(self.formulas.items()), tuple(self.constants.items())
        logical = tuple(at for at, value in constants if isinstance(value, bool))
        return Job(self.wanted, tuple(sorted(sheets)), formulas, constants, restored, logical)
