"""The marking scheme: a lesson's tasks, and the part of its solution that they depend on.

It is plain data, so a pack can be marked whatever becomes of the lesson that made it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

from sheetcnn.spreadsheet.formula import Bounds, Place
from sheetcnn.spreadsheet.read.cells import Address, CellValue
from sheetcnn.spreadsheet.workbook import Allowed

MARKS_PER_TASK = 2
_SPARE_ROWS, _SPARE_COLUMNS = 200, 50  # read beyond the solution, for pupils' helper cells
_CELLS_UPSTREAM = 1_000  # followed from a task, besides four times the cells that it reads

# "boxes" are rows of left, top, right and bottom. "falling" numbers go from largest to smallest.
Order = Literal["", "boxes", "falling"]
Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells of the solution that belong together. Marking tries fresh numbers in the givens."""

    title: str
    sheet_title: str
    places: list[Place]  # row by row
    values: list[CellValue]  # in the solution
    formulas: list[str] = field(default_factory=list)  # in Excel's syntax, without the =
    allowed: Allowed | None = None  # the numbers that a given may hold
    order: Order = ""
    # A grid far into a large network is treated as a given. These are the areas that it reads.
    made_from: list[tuple[str, Bounds]] = field(default_factory=list)

    @cached_property
    def sheet(self) -> str:
        """Marking names sheets in lower case, since applications ignore their case."""
        return self.sheet_title.lower()

    @cached_property
    def bounds(self) -> Bounds:
        rows, columns = zip(*self.places, strict=True)
        return min(rows), min(columns), max(rows), max(columns)

    @cached_property
    def addresses(self) -> list[Address]:
        return [(self.sheet, *place) for place in self.places]

    @property
    def is_calculated(self) -> bool:
        return bool(self.formulas or self.made_from)


@dataclass(frozen=True, eq=False)
class MarkedTask:
    title: str  # unique in the scheme
    answer: Grid
    new_sheet: bool  # the pupil adds its sheet
    hint: str


@dataclass(frozen=True, eq=False)
class Scheme:
    tasks: list[MarkedTask] = field(default_factory=list)
    reads: dict[Grid, list[Grid]] = field(default_factory=dict)  # every grid, with its sources
    given_sheets: list[str] = field(default_factory=list)  # in lower case, like those below
    added_sheets: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, list[Place]]] = field(default_factory=dict)  # by sheet and text
    extent: Place = (0, 0)  # the most rows and columns on any sheet
    numbers_at: dict[str, list[Address]] = field(default_factory=dict)  # a pupil's own, by name

    @property
    def out_of(self) -> int:
        return MARKS_PER_TASK * len(self.tasks)

    @property
    def window(self) -> Place:
        """How many rows and columns of a pupil's sheet are read."""
        return self.extent[0] + _SPARE_ROWS, self.extent[1] + _SPARE_COLUMNS

    def upstream(self, grid: Grid) -> set[Grid]:
        """The grids that this one reads, directly or through others."""
        found, waiting = set[Grid](), [grid]
        while waiting:
            new = set(self.reads[waiting.pop()]) - found
            found |= new
            waiting += new
        return found


def scheme_of_tasks(
    tasks: Sequence[tuple[Part, str, bool, str]],
    sources: Callable[[Part], list[Part]],
    size: Callable[[Part], int],
    as_grid: Callable[[Part, list[Part]], Grid],
) -> Scheme:
    """A scheme's tasks and grids, from each task's answer, title, `new_sheet` and hint.

    A part whose sources are not all needed stands as a given, and `as_grid` is passed them.
    """
    needed, grids = _parts_needed([answer for answer, *_ in tasks], sources, size), {}
    for part in needed:
        is_whole = all(source in needed for source in sources(part))
        grids[part] = as_grid(part, [] if is_whole else sources(part))
    scheme, titles = Scheme(), [title for _, title, *_ in tasks]
    for part, grid in grids.items():
        scheme.reads[grid] = [grids[source] for source in sources(part) if grid.formulas]
    for answer, title, new_sheet, hint in tasks:
        unique = f"{title} ({grids[answer].title})" if titles.count(title) > 1 else title
        scheme.tasks.append(MarkedTask(unique, grids[answer], new_sheet, hint))
    return scheme


def _parts_needed(
    tasks: Sequence[Part], sources: Callable[[Part], list[Part]], size: Callable[[Part], int]
) -> list[Part]:
    """The tasks and what they read, back to the givens or as far as is quick to calculate."""
    needed = dict.fromkeys(tasks)
    for task in tasks:
        latest = [part for part in sources(task) if part is not task]
        found = dict.fromkeys([task, *latest])
        room = _CELLS_UPSTREAM + 4 * sum(map(size, latest))
        while latest:
            earlier = (each for part in latest for each in sources(part) if each not in found)
            latest = list(dict.fromkeys(earlier))
            room -= sum(map(size, latest))
            if room < 0:
                break
            found |= dict.fromkeys(latest)
        needed |= found
    return list(needed)


def range_like(values: Sequence[CellValue]) -> Allowed:
    """The range for a calculated grid that stands as a given: negative only if it is now."""
    is_signed = any(isinstance(value, float | int) and value < 0 for value in values)
    return Allowed(-1_000_000 if is_signed else 0, 1_000_000)


def by_text(cells: Iterable[tuple[Place, CellValue]]) -> dict[str, list[Place]]:
    """Where each text stands, in reading order."""
    places: dict[str, list[Place]] = {}
    for at, text in sorted((at, text) for at, text in cells if isinstance(text, str) and text):
        places.setdefault(text, []).append(at)
    return places
