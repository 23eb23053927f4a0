"""Where the solution's grids are in one workbook.

Pupils insert rows and columns, and rename sheets. A sheet's labels show how far its parts moved.
"""

from itertools import product
from typing import NamedTuple

from sheetcnn.marking.pupil_workbook import PupilWorkbook
from sheetcnn.packs.scheme import Grid, Scheme, by_text
from sheetcnn.spreadsheet.formula import Bounds, Place, overlap
from sheetcnn.spreadsheet.read.cells import Address, ReadCell
from sheetcnn.spreadsheet.tokens import Reference
from sheetcnn.words import words

_WIDEST_GAP = 20  # rows or columns tried between two labels


class Location(NamedTuple):
    """A grid of the solution, and where the pupil has it."""

    grid: Grid
    sheet: str
    down: int = 0
    across: int = 0

    @property
    def bounds(self) -> Bounds:
        top, left, bottom, right = self.grid.bounds
        return top + self.down, left + self.across, bottom + self.down, right + self.across

    @property
    def addresses(self) -> list[Address]:
        sheet, down, across = self[1:]
        return [(sheet, row + down, column + across) for row, column in self.grid.places]


def _shifts(first: int, last: int, moves: list[tuple[int, int]]) -> range:
    """How far these rows or columns can have moved. `moves` has each label's place and shift."""
    _, before = max(((at, by) for at, by in moves if at <= last), default=(0, 0))
    _, after = min(((at, by) for at, by in moves if at >= first), default=(0, before))
    least, most = sorted((before, after))
    return range(least, min(most, least + _WIDEST_GAP) + 1)


def _is_number(cell: ReadCell | None) -> bool:
    return cell is not None and bool(cell.formula or not isinstance(cell.value, str))


class Layout:
    def __init__(self, book: PupilWorkbook, scheme: Scheme) -> None:
        self.book, self._scheme = book, scheme
        self._moved: dict[str, dict[Grid, Location]] = {}  # by the solution's sheet
        self._unsure: set[Grid] = set()
        self._renamed: dict[str, str] = {}
        self._tasks = {task.answer for task in scheme.tasks}
        with_tasks = {task.sheet for task in self._tasks}
        for sheet in scheme.labels.keys() - with_tasks - book.titles.keys():
            half = sum(map(len, scheme.labels[sheet].values())) / 2
            alike = [name for name in book.added if len(self._labels(sheet, name)) > half]
            if len(alike) == 1:
                self._renamed[sheet] = alike[0]

    def name_of(self, sheet: str) -> str:
        """What the pupil calls one of the solution's sheets."""
        return self._renamed.get(sheet, sheet)

    def home(self, grid: Grid) -> Location:
        return self._moved_on(grid.sheet).get(grid) or Location(grid, self.name_of(grid.sheet))

    def as_given(self, reference: Reference) -> Reference:
        """The reference as it would be if nothing had been inserted or renamed."""
        old_names = {new: old for old, new in self._renamed.items()}
        sheet = old_names.get(reference.sheet, reference.sheet)
        top, left, bottom, right = reference.bounds
        for location in self._moved_on(sheet).values() if sheet in self._scheme.labels else ():
            if overlap(location.bounds, reference.bounds):
                top, bottom = top - location.down, bottom - location.down
                left, right = left - location.across, right - location.across
                break
        return reference._replace(sheet=sheet, bounds=(top, left, bottom, right))

    def doubt(self, grid: Grid) -> str:
        """Why a grid cannot be judged or put right, unless it is found in one piece."""
        location, title = self.home(grid), grid.sheet_title
        is_given = grid not in self._tasks
        if is_given and location.sheet not in self.book.titles:
            return words("marking.doubts.sheet_gone", sheet=title)
        cells = self.book.sheet(location.sheet).cells
        values = zip(location.addresses, grid.values, strict=True)
        places = [at[1:] for at, value in values if not isinstance(value, str)]
        kept = [at for at in places if _is_number(cells.get(at))]
        gaps = [{at[axis] for at in places} - {at[axis] for at in kept} for axis in (0, 1)]
        if is_given:
            is_broken = any(gaps)
        else:  # a task may be unfinished, but then it does not go on past a gap and its own end
            _, _, bottom, right = location.bounds
            beyond = [(bottom + 1, at[1]) for at in kept], [(at[0], right + 1) for at in kept]
            is_broken = any(
                gap and last not in gap and any(at in cells and cells[at].formula for at in line)
                for gap, last, line in zip(gaps, (bottom, right), beyond, strict=True)
            )
        if is_broken or grid in self._unsure:
            return words("marking.doubts.moved", sheet=title)
        return ""

    def _labels(self, sheet: str, name: str) -> list[tuple[Place, Place]]:
        """Where each of a sheet's labels was, and where it is on the pupil's sheet of this name."""
        labels, cells = self._scheme.labels[sheet], self.book.sheet(name).cells
        found = by_text((at, cell.value) for at, cell in cells.items() if not cell.formula)
        return [
            pair
            for text, places in labels.items()
            if len(found.get(text, ())) == len(places)
            for pair in zip(places, found[text], strict=True)
        ]

    def _fit(self, location: Location) -> tuple[int, bool]:
        """How well the pupil's cells fill a grid that lies there."""
        found, is_formula = self.book.cells(location.addresses), location.grid.is_calculated
        count = sum(1 + (bool(c.formula) == is_formula) for c in found if c and _is_number(c))
        return count, _is_number(found[0])

    def _moved_on(self, sheet: str) -> dict[Grid, Location]:
        if sheet not in self._moved:
            self._moved[sheet] = self._follow_labels(sheet)
        return self._moved[sheet]

    def _follow_labels(self, sheet: str) -> dict[Grid, Location]:
        name = self.name_of(sheet)
        labels = self._labels(sheet, name)
        if all(was == now for was, now in labels):
            return {}
        rows, columns = ([(was[n], now[n] - was[n]) for was, now in labels] for n in (0, 1))
        moved, unsure, gain = {}, set(), 0
        # Tasks come last: they may be empty, and the other grids help to place them.
        grids = [grid for grid in self._scheme.reads if grid.sheet == sheet]
        numbers = [grid for grid in grids if not isinstance(grid.values[0], str)]
        for grid in sorted(numbers, key=self._tasks.__contains__):
            top, left, bottom, right = grid.bounds
            shifts = product(_shifts(top, bottom, rows), _shifts(left, right, columns))
            fits = {each: self._fit(each) for each in (Location(grid, name, *by) for by in shifts)}
            most = max(fits.values())
            best = [each for each, fit in fits.items() if fit == most]
            # Rulers go above or left of a given grid, and a task is filled too far down or right.
            moved[grid] = best[0 if grid in self._tasks else -1]
            gain += most[0] - self._fit(Location(grid, name))[0]
            if len(best) > 1 and most[0]:
                unsure.add(grid)
            elif most[0] and grid not in self._tasks:
                rows += [(row, best[0].down) for row in (top, bottom)]
                columns += [(column, best[0].across) for column in (left, right)]
        if gain < 0:
            return {}  # only the labels were moved
        self._unsure |= unsure
        return moved
