"""Naming what is wrong with a task, by comparing the pupil's formula with the solution's."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

from sheetcnn.language.current import current
from sheetcnn.marking.precedents import Precedents
from sheetcnn.marking.trials import TaskSetup
from sheetcnn.packs.scheme import Grid
from sheetcnn.spreadsheet.addresses import address
from sheetcnn.spreadsheet.formula import overlap
from sheetcnn.spreadsheet.read.cells import Address, CellValue, ErrorValue, ReadCell
from sheetcnn.spreadsheet.tokens import LOOK_UPS, POSITIONS, Parsed, Reference, parse
from sheetcnn.words import words

CIRCULAR = re.compile(r"Circ|\D+:52[23]")  # the engine's code, and Calc's Err:522 in any language
_PICKING = LOOK_UPS | POSITIONS | {"ADDRESS", "TRUE", "FALSE"}
_ERRORS = {"Name": "#NAME?", "Ref": "#REF!", "Div": "#DIV/0!", "Value": "#VALUE!", "Num": "#NUM!"}
_LARGEST_WINDOW = 10_000  # cells
# It starts with =, or has a cell's address after a sign or a sheet's name, or before a sign.
_LIKE_A_FORMULA = re.compile(
    r"^\s*'?=|(?:[-+*/(;,$] *|\w[.!])\$?[A-Z]{1,2}\$?\d+\b|\b[A-Z]{1,2}\$?\d+ *[-+*/]", re.I
)


def mistake_label(kind: str) -> str:
    return words(f"marking.mistakes.{kind}.label")


class Mistake(NamedTuple):
    """The kinds and their words are in the catalogue."""

    kind: str
    cell: str = ""  # the first that shows it
    detail: str = ""
    sheet: str = ""  # what the pupil called a misnamed sheet
    typed: str = ""  # what that cell holds, as the pupil's application shows it
    does: str = ""  # what its formula does, for the pupil

    def __str__(self) -> str:
        found = words(f"marking.mistakes.{self.kind}.found", cell=self.cell)
        if not self.detail:
            return found
        return words("marking.task.with_detail", mistake=found, detail=self.detail)

    @property
    def to_pupil(self) -> str:
        return words(f"marking.mistakes.{self.kind}.to_pupil", cell=self.cell, sheet=self.sheet)

    @property
    def next_step(self) -> str:
        return words(f"marking.mistakes.{self.kind}.next", cell=self.cell)


@dataclass
class Attempt:
    """A task's cells as the pupil has them, and what the engine made of them."""

    setup: TaskSetup
    precedents: Precedents
    cells: list[ReadCell | None]
    found: list[list[CellValue]]  # by trial, then by cell
    right: list[bool]
    explained: set[int] = field(default_factory=set)  # saved errors that the engine gives too

    @property
    def marks(self) -> int:
        return self.right[0] + all(self.right)

    def parsed(self, index: int) -> Parsed:
        return self.precedents.book.parsed(self.addresses[index])

    def solution(self, index: int) -> Parsed:
        return parse(self.setup.answer.formulas[index], self.setup.answer.sheet)

    def comparable(self, index: int) -> Parsed:
        """The formula, with its references as they would be in the solution's layout."""
        parsed = self.parsed(index)
        references = map(self.precedents.layout.as_given, parsed.references)
        return parsed._replace(references=tuple(references))

    def is_array(self, index: int) -> bool:
        return self.addresses[index] in self.precedents.book.parts

    @cached_property
    def addresses(self) -> list[Address]:
        return self.precedents.wanted.addresses

    def name(self, index: int) -> str:
        return address(*self.addresses[index][1:])


def diagnose(attempt: Attempt) -> list[Mistake]:
    """The first wrong formula, the first typed number and the first empty cell."""
    firsts: dict[str, int] = {}
    for index, (cell, right) in enumerate(zip(attempt.cells, attempt.right, strict=True)):
        if not right:
            firsts.setdefault(_kind_without_formula(cell), index)
    mistakes: dict[str, Mistake] = {}
    for known_kind, index in firsts.items():
        kind, detail = (known_kind, "") if known_kind else _wrong_formula(attempt, index)
        if kind == "text":
            detail = words("marking.details.text")
        mistakes.setdefault(kind, Mistake(kind, attempt.name(index), detail))
    return list(mistakes.values())


def lacks_equals_sign(cell: ReadCell | None) -> bool:
    """Whether the cell holds a text that was meant as a formula."""
    text = cell.value if cell and not cell.formula else None
    return isinstance(text, str) and bool(_LIKE_A_FORMULA.search(text))


def _kind_without_formula(cell: ReadCell | None) -> str:
    if cell is None:
        return "unfilled"
    return "" if cell.formula else "text" if lacks_equals_sign(cell) else "typed"


def _wrong_formula(attempt: Attempt, index: int) -> tuple[str, str]:
    theirs, ours = attempt.comparable(index), attempt.solution(index)
    cell = attempt.cells[index]
    results = [cell.value if cell else None, *(run[index] for run in attempt.found)]
    errors = [value.code for value in results if isinstance(value, ErrorValue)]
    can_be_filled = _moves_as_filled(attempt, index, attempt.solution(0), ours)
    if was_filled(attempt, index) and not can_be_filled:
        return "own-formulas", ""
    if attempt.right[0] and (kind := _drift(attempt, index)):
        return kind, ""
    if any(map(CIRCULAR.fullmatch, errors)):
        return "circular", ""
    # An error may come only from some trials' numbers, or from one of the pupil's earlier tasks.
    is_incidental = isinstance(results[0], float) or index in attempt.explained
    if errors and not (is_incidental and len(errors) < len(attempt.found)):
        shown = errors[0] if errors[0][-1:] in "!?0123456789" else ""
        return "error", current().application.spelling.name(_ERRORS.get(errors[0], shown))
    reads_numbers = (
        any(isinstance(value, float) for value in attempt.precedents.constants.values())
        and not attempt.precedents.restored
    )
    if reads_numbers or not (theirs.read or "INDIRECT" in theirs.functions):
        return "typed", ""
    if wrong_source := _wrong_source(attempt, theirs, ours):
        return wrong_source

    if attempt.is_array(index):  # it is too unlike the solution's formula to say more
        return "formula", ""
    is_plain = LOOK_UPS.isdisjoint(theirs.functions + ours.functions)
    slides = not is_plain or any(to.bounds[:2] != to.bounds[2:] for to in ours.references)
    slipped = "stride" if slides and attempt.right[0] and _is_alike(attempt, index) else "window"
    their_calls, our_calls = (set(each.functions) - _PICKING for each in (theirs, ours))
    if their_calls and their_calls < our_calls:  # what is left out may only be a safeguard
        return "formula", ""
    their_cells, our_cells = _cells_read(theirs), _cells_read(ours)
    if is_plain and not _uses_helpers(attempt, index) and their_cells != our_cells:
        their_sheets, our_sheets = ({at[0] for at in each} for each in (their_cells, our_cells))
        if their_sheets == our_sheets:
            return slipped, ""
    # A function is wrong only if it stands in the place of another, and IF can do most jobs.
    others = sorted(their_calls - our_calls)
    if others and our_calls - their_calls and "IF" not in others:
        named = ", ".join(map(current().application.spelling.name, others[:3]))
        return "function", words("marking.details.function", functions=named)
    return (slipped if not is_plain and theirs.skeleton == ours.skeleton else "formula"), ""


def _is_alike(attempt: Attempt, index: int) -> bool:
    """Whether this cell's formula is the first cell's but for where its references point."""
    if attempt.is_array(index):
        return False
    first, later = attempt.parsed(0), attempt.parsed(index)
    shapes = [
        (each.functions, each.skeleton, [(to.sheet, to.fixed) for to in each.references])
        for each in (first, later)
    ]
    return shapes[0] == shapes[1]


def _moves_as_filled(attempt: Attempt, index: int, first: Parsed, later: Parsed) -> bool:
    """Whether each reference is where filling the first cell's formula to this one puts it."""
    (_, top, left), (_, row, column) = attempt.addresses[0], attempt.addresses[index]
    steps = (row - top, column - left) * 2
    return len(first.references) == len(later.references) and all(
        after.bounds[side] - before.bounds[side] == (0 if before.fixed[side] else steps[side])
        for before, after in zip(first.references, later.references, strict=True)
        for side in range(4)
    )


def was_filled(attempt: Attempt, index: int) -> bool:
    """Whether this cell's formula is what filling a right first cell gives."""
    if not (attempt.right[0] and _is_alike(attempt, index)):
        return False
    return _moves_as_filled(attempt, index, attempt.parsed(0), attempt.parsed(index))


def _counterpart(theirs: Reference, ours: Parsed) -> int | None:
    """Which of the solution's references plays the same part."""
    likeness = {
        position: (each.caller == theirs.caller, each.bounds == theirs.bounds)
        for position, each in enumerate(ours.references)
        if each.sheet == theirs.sheet
        and overlap(each.bounds, theirs.bounds)
        and (each.caller in _PICKING) == (theirs.caller in _PICKING)
        and (each.caller in POSITIONS) == (theirs.caller in POSITIONS)
    }
    return max(likeness, key=likeness.__getitem__, default=None)


def _drift(attempt: Attempt, index: int) -> str | None:
    """A missing or extra $: a reference moved when it should have stayed, or the reverse."""
    if not _is_alike(attempt, index):
        return None
    first, later = attempt.comparable(0), attempt.comparable(index)
    our_first, our_later = (attempt.solution(each) for each in (0, index))
    for before, after in zip(first.references, later.references, strict=True):
        position = _counterpart(before, our_first)
        if position is None:
            if before.caller in LOOK_UPS and before.bounds != after.bounds:
                return "missing-dollar"
            continue
        start, end = our_first.references[position], our_later.references[position]
        for side in range(4):
            moves = before.bounds[side] != after.bounds[side]
            should_move = start.bounds[side] != end.bounds[side]
            if moves and not should_move:
                return "missing-dollar"
            if should_move and before.fixed[side] and POSITIONS.isdisjoint(first.functions):
                return "extra-dollar"
    is_stuck = first.text == later.text and any(any(to.fixed) for to in first.references)
    counts = "ROW()" in first.text.upper() or "COLUMN()" in first.text.upper()
    return "extra-dollar" if is_stuck and not counts else None


def _cells_read(parsed: Parsed) -> set[Address]:
    cells: set[Address] = set()
    for sheet, (top, left, bottom, right), *_ in parsed.read:
        rows = range(top, min(bottom, top + _LARGEST_WINDOW // (right - left + 1)) + 1)
        cells.update(product([sheet], rows, range(left, right + 1)))
    return cells


def _uses_helpers(attempt: Attempt, index: int) -> bool:
    own, theirs = set(attempt.precedents.wanted.addresses), attempt.parsed(index)
    return any(at in attempt.precedents.formulas and at not in own for at in _cells_read(theirs))


def _wrong_source(attempt: Attempt, theirs: Parsed, ours: Parsed) -> tuple[str, str] | None:
    """Whether a grid that the solution reads is never read, and what is read instead."""
    precedents, sources = attempt.precedents, attempt.setup.sources

    def is_read(grid: Grid, by: Parsed) -> bool:
        return any(to.sheet == grid.sheet and overlap(to.bounds, grid.bounds) for to in by.read)

    read = [each.grid for each in precedents.calculation.restored]
    missing = [each for each in sources if is_read(each, ours) and each not in read]
    if not missing:
        return None
    instead = [each.title for each in read if each not in sources]
    their_sheets = {to.sheet for to in theirs.read}
    if not instead and missing[0].sheet not in their_sheets:
        others = sorted(their_sheets - {to.sheet for to in ours.read})
        instead = [precedents.book.titles.get(sheet, sheet) for sheet in others]
    if instead:
        return "source", words("marking.details.source", wrong=instead[0], right=missing[0].title)
    their_areas, our_areas = ({to[:2] for to in each.read} for each in (theirs, ours))
    if len(their_areas) >= len(our_areas) and missing[0].sheet in their_sheets:
        return None  # it only misses the right cells
    return "left-out", words("marking.details.left-out", right=missing[0].title)
