"""Marks for one workbook: its formulas are tried on fresh numbers."""

from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache, partial

from sheetcnn.arrays import Array
from sheetcnn.marking.calculator import Calculator, Overwhelmed
from sheetcnn.marking.diagnose import CIRCULAR, Attempt, Mistake, diagnose, lacks_equals_sign
from sheetcnn.marking.explain import Explainer
from sheetcnn.marking.fresh_numbers import Givens, fresh_numbers
from sheetcnn.marking.layout import Layout, Location
from sheetcnn.marking.near_misses import is_too_rough, rounded_e, with_exact_e, with_plain_powers
from sheetcnn.marking.own_numbers import own_numbers
from sheetcnn.marking.precedents import Calculation, Precedents
from sheetcnn.marking.pupil_workbook import CHECK, PupilWorkbook
from sheetcnn.marking.quoting import as_typed
from sheetcnn.marking.rewrite import OF_ARRAYS
from sheetcnn.marking.trials import (
    FRESH_POWER,
    OWN_POWER,
    TaskSetup,
    Trial,
    calculate_trials,
    same_value,
)
from sheetcnn.packs.questions import ANSWERS_SHEET
from sheetcnn.packs.record import PlainNumbers
from sheetcnn.packs.scheme import MARKS_PER_TASK, Grid, Scheme
from sheetcnn.spreadsheet.addresses import address
from sheetcnn.spreadsheet.dialects import Dialect
from sheetcnn.spreadsheet.read.cells import Address, CellValue, ErrorValue
from sheetcnn.words import words

_BEYOND_THE_ENGINE = {"Name", "NImpl", "Error", "Spill", "Calc"}  # its codes for what it cannot do
_OURS = (CHECK, ANSWERS_SHEET.lower())
_MOST_STAND_INS = 6  # sheets tried for one that is missing


@dataclass(frozen=True)
class Verdict:
    marks: int = 0  # with a doubt, only those that are certain
    mistakes: tuple[Mistake, ...] = ()
    doubt: str = ""  # why the teacher must look at it
    came_done: bool = False  # in a catch-up workbook or the solution
    hint: str = ""  # the task's, for the pupil's slip
    formula: str = ""  # the pupil's first in the task, right or wrong, as their application has it
    remark: str = ""  # for the pupil, on work that has full marks

    @property
    def started(self) -> bool:
        return not any(mistake.kind in ("no-sheet", "empty") for mistake in self.mistakes)


def _grid_on(book: PupilWorkbook, sheet: str, answer: Grid) -> Location | None:
    """Where the numbers and formulas of an added sheet start, if it has any."""
    cells = book.sheet(sheet).cells
    filled = [at for at, cell in cells.items() if cell.formula or isinstance(cell.value, float)]
    filled = filled or [at for at, cell in cells.items() if lacks_equals_sign(cell)]
    if not filled:
        return None
    # Typed numbers beside a grid of formulas are its rulers.
    rows, columns = zip(*([at for at in filled if cells[at].formula] or filled), strict=True)
    return Location(answer, sheet, *((0, 0) if (0, 0) in filled else (min(rows), min(columns))))


class Judge:
    """Marks workbooks by one scheme. The same formulas on the same numbers are tried once."""

    def __init__(
        self, scheme: Scheme, calculator: Calculator, dialects: dict[str, Dialect]
    ) -> None:
        self.scheme, self.calculator, self.dialects = scheme, calculator, dialects
        trials = calculate_trials(scheme, calculator, fresh_numbers(scheme))
        setups = (TaskSetup(task, scheme) for task in scheme.tasks)
        self._fresh = {setup: setup.fair(trials, FRESH_POWER) for setup in setups}
        self._own_trials = lru_cache(maxsize=1)(partial(calculate_trials, scheme, calculator))
        self.try_out = lru_cache(maxsize=64)(self._try_out)

    def mark(
        self, book: PupilWorkbook, numbers: PlainNumbers, came_done: int = 0
    ) -> tuple[Verdict, ...]:
        """A verdict for each task. The first `came_done` were not the pupil's to do."""
        marking = _Marking(self, Layout(book, self.scheme), numbers)
        return tuple(
            Verdict(came_done=True) if position < came_done else marking.verdict(setup)
            for position, setup in enumerate(self._fresh)
        )

    def trials(self, setup: TaskSetup, own: tuple[Givens, ...] = ()) -> list[Trial]:
        """On a pupil's `own` numbers, or on the fresh ones if none are given."""
        return setup.fair(self._own_trials(own), OWN_POWER) if own else self._fresh[setup]

    def _try_out(
        self, setup: TaskSetup, calculation: Calculation, own: tuple[Givens, ...]
    ) -> tuple[list[list[CellValue]], Array]:
        """The task's values in each trial, and for each cell whether it is right in all."""
        trials, calculation = self.trials(setup, own), with_exact_e(setup, calculation)
        inputs = [at for at, _ in calculation.constants]
        runs = [[value for _, value in calculation.constants] for _ in trials]
        for location in calculation.restored:
            inputs += location.addresses
            for run, trial in zip(runs, trials, strict=True):
                run += trial[location.grid]
        wanted = calculation.wanted.addresses
        found = self.calculator.run(calculation.sheets, calculation.formulas, inputs, runs, wanted)
        return found, setup.matches(found, trials)


class _Marking:
    """The marking of one workbook, whose tasks are judged in order."""

    def __init__(self, judge: Judge, layout: Layout, numbers: PlainNumbers) -> None:
        self._judge, self._layout, self._book = judge, layout, layout.book
        self._own = own_numbers(layout, judge.scheme, numbers)
        self._faulty: dict[Grid, Location] = {}  # earlier tasks that are wrong, and where they are

    def verdict(self, setup: TaskSetup) -> Verdict:
        home = self._layout.home(setup.answer)
        try:
            verdict, location = self._weigh(setup, home)
        except Overwhelmed:
            verdict, location = Verdict(doubt=words("marking.doubts.overwhelmed")), home
        if verdict.marks < MARKS_PER_TASK or location != home:
            self._faulty[setup.answer] = location
        written = (
            at for at in location.addresses if (cell := self._book.cell(at)) and cell.formula
        )
        formula = next(map(self._as_typed, written), "")
        return replace(verdict, hint=setup.task.hint, formula=formula)

    def _as_typed(self, at: Address) -> str:
        return as_typed(self._book, at, self._judge.dialects)

    def _weigh(self, setup: TaskSetup, home: Location) -> tuple[Verdict, Location]:
        layout, book, attempt = self._layout, self._book, self._find(setup)
        if attempt is None:
            if not setup.task.new_sheet and (doubt := _layout_doubt(layout, setup)):
                return Verdict(doubt=doubt), home  # the task's own cells may have moved too
            first = address(*home.addresses[0][1:])
            absent = Mistake("empty", first) if home.sheet in book.titles else Mistake("no-sheet")
            return Verdict(0, (absent,)), home

        location, out_of_place = attempt.precedents.wanted, []
        doubt = self._compare_with_saved(attempt) or _layout_doubt(layout, setup)
        if location.sheet.strip() != home.sheet:
            title = book.titles[location.sheet]
            detail = words("marking.details.misnamed", sheet=title)
            out_of_place.append(Mistake("misnamed", "", detail, title))
        is_misplaced = location[2:] != ((0, 0) if setup.task.new_sheet else home[2:])
        if is_misplaced:
            out_of_place.append(Mistake("misplaced", attempt.name(0)))
        e = rounded_e(setup, attempt.precedents.calculation)
        is_rough = e is not None and is_too_rough(e)
        marks = min(attempt.marks, 1) if out_of_place or is_rough else attempt.marks
        if doubt and not all(attempt.right):
            return Verdict(marks, tuple(out_of_place), doubt), location
        mistakes = diagnose(attempt)
        if not all(attempt.right) and self._has_plain_powers(attempt):
            marks, mistakes = 1, [Mistake("plain-powers", attempt.name(0))]
        elif is_rough and marks:
            mistakes.append(Mistake("rounded-e", attempt.name(0), str(e)))
        if is_misplaced:  # which is enough to make it read the wrong cells
            mistakes = [each for each in mistakes if each.kind not in ("window", "unfilled")]
        explained = [self._explained(attempt, each) for each in mistakes]
        remark = words("marking.slip.rounded_e", e=e) if e and marks == MARKS_PER_TASK else ""
        return Verdict(marks, (*out_of_place, *explained), remark=remark), location

    def _has_plain_powers(self, attempt: Attempt) -> bool:
        trials = with_plain_powers(attempt.setup, self._judge.trials(attempt.setup))
        return bool(trials and attempt.setup.matches(attempt.found[: len(trials)], trials).all())

    def _explained(self, attempt: Attempt, mistake: Mistake) -> Mistake:
        """With what its cell holds, and what that does."""
        judge, setup = self._judge, attempt.setup
        index = next(n for n in range(len(attempt.cells)) if attempt.name(n) == mistake.cell)
        cell, does = attempt.cells[index], ""
        if cell and cell.formula:
            with suppress(Overwhelmed):  # the marks are certain, so the slip only says less
                trials = judge.trials(setup, self._own) or [{}]
                found = judge.try_out(setup, attempt.precedents.calculation, self._own)[0] or [[]]
                does = Explainer(attempt, judge.calculator, trials[-1], found[-1]).does(
                    mistake, index
                )
        return mistake._replace(typed=self._as_typed(attempt.addresses[index]), does=does)

    def _find(self, setup: TaskSetup) -> Attempt | None:
        """The pupil's work on this task, even if its sheet has another name."""
        book, answer = self._book, setup.answer

        def grid_on(sheet: str) -> Location | None:
            if setup.task.new_sheet:
                return _grid_on(book, sheet, answer)
            location = self._layout.home(answer)._replace(sheet=sheet)
            return location if any(book.cells(location.addresses)) else None

        if grid := grid_on(answer.sheet):
            attempt = self._best(setup, grid)
            if attempt.marks or answer.bounds[:2] != (0, 0):
                return attempt
            start = _grid_on(book, answer.sheet, answer) or grid  # perhaps beneath a title
            lower = attempt if start == grid else self._best(setup, start)
            return lower if all(lower.right) else attempt
        if answer.sheet in book.titles and not setup.task.new_sheet:
            return None

        def likeness(sheet: str) -> float:
            return SequenceMatcher(None, sheet, answer.sheet).ratio()

        taken = {each.sheet for each in self._faulty.values() if each.grid.sheet != answer.sheet}
        spare = [sheet for sheet in book.added if sheet not in taken and sheet not in _OURS]
        attempts = []
        for sheet in sorted(spare, key=likeness, reverse=True)[:_MOST_STAND_INS]:
            if grid := grid_on(sheet):
                attempt = self._best(setup, grid)
                fits = all(attempt.cells) and len(book.sheet(sheet).cells) == len(attempt.cells)
                if attempt.marks or fits or likeness(sheet) >= 0.6:
                    attempts.append(attempt)
        return max(attempts, key=lambda attempt: attempt.marks, default=None)

    def _best(self, setup: TaskSetup, location: Location) -> Attempt:
        """The best of up to three ways to treat the pupil's earlier tasks.

        They are put right where they belong, or where the pupil has them, or are left as they are.
        """
        layout, faulty, cells = self._layout, self._faulty, self._book.cells(location.addresses)
        wrong = {grid: faulty[grid] for grid in setup.right if grid in faulty}
        ways: list[tuple[list[Grid], dict[Grid, Location]]] = [(setup.right, {})]
        if any(at != layout.home(grid) for grid, at in wrong.items()):
            ways.append((setup.right, wrong))
        if wrong:
            ways.append((setup.givens, {}))
        attempts: list[Attempt] = []
        for right, elsewhere in ways:
            precedents = Precedents(layout, location, right, elsewhere)
            calculation = precedents.calculation
            found, matches = self._judge.try_out(setup, calculation, ())
            # The solution's own formulas agree with it on the pupil's numbers too.
            is_solution = matches.all() and precedents.formulas == setup.solution
            if matches.any() and (precedents.constants or not is_solution):
                found_on_own, matches_on_own = self._judge.try_out(setup, calculation, self._own)
                found, matches = found + found_on_own, matches & matches_on_own
            earned = [bool(c and c.formula and m) for c, m in zip(cells, matches, strict=True)]
            attempts.append(Attempt(setup, precedents, cells, found, earned))
            if all(earned):
                break

        def merit(attempt: Attempt) -> tuple[int, int]:
            read = {each.grid for each in attempt.precedents.restored}
            return attempt.marks, len(read.intersection(setup.sources))

        return max(attempts, key=merit)

    def _run_as_saved(self, precedents: Precedents) -> list[CellValue]:
        """The task's values with nothing put right, which should be those that the pupil saw."""
        calculation = precedents.calculation
        formulas, values = list(calculation.formulas), dict(calculation.constants)
        for location in calculation.restored:
            for at in location.addresses:
                cell = self._book.cell(at)
                if cell and isinstance(cell.value, ErrorValue):
                    formulas.append((at, "NA()"))
                elif cell:
                    values[at] = cell.value
        runs, wanted = [list(values.values())], calculation.wanted.addresses
        calculator = self._judge.calculator
        return calculator.run(calculation.sheets, formulas, list(values), runs, wanted)[0]

    def _has_huge_powers(self, attempt: Attempt) -> bool:
        """Whether a saved power of e is huge. Calc's ^ may then give an error where EXP gives 0."""
        read = (x for x in attempt.precedents.restored if x.grid in attempt.setup.powers)
        values = (cell.value for x in read for cell in self._book.cells(x.addresses) if cell)
        return any(isinstance(value, float) and abs(value) > OWN_POWER for value in values)

    def _compare_with_saved(self, attempt: Attempt) -> str:
        """A doubt if the engine and the saved file disagree. A saved error makes its cell wrong."""
        saved = {n: cell.value for n, cell in enumerate(attempt.cells) if cell and cell.formula}
        shows_errors = any(isinstance(value, ErrorValue) for value in saved.values())
        may_differ = bool(saved) and _may_differ(attempt, min(saved))
        if not (shows_errors or may_differ) and all(attempt.right[index] for index in saved):
            return ""
        if attempt.precedents.doubt and not all(attempt.right):
            return attempt.precedents.doubt
        found = self._run_as_saved(attempt.precedents)
        was_calculated = any(saved.values())  # some programs save 0 or nothing for every formula
        doubts, is_extreme = [], shows_errors and self._has_huge_powers(attempt)
        for index, value in saved.items():
            ours = found[index]
            code = ours.code if isinstance(ours, ErrorValue) else None
            is_trusted = attempt.right[index] and (code or not may_differ)
            if isinstance(value, ErrorValue) and (code or (is_extreme and attempt.right[index])):
                attempt.explained.add(index)
            elif isinstance(value, ErrorValue):
                attempt.right[index] = False  # it is not an earlier task's error
            elif is_trusted or (CIRCULAR.fullmatch(code or "") and not value):  # Excel shows 0
                continue
            elif code in _BEYOND_THE_ENGINE:
                doubts.append((index, "marking.doubts.cannot_calculate"))
            elif (was_calculated or code) and value is not None and not same_value(value, ours):
                attempt.right[index] = False
                doubts.append((index, "marking.doubts.disagree"))
        return words(doubts[0][1], cell=attempt.name(doubts[0][0])) if doubts else ""


def _layout_doubt(layout: Layout, setup: TaskSetup) -> str:
    doubts = [layout.doubt(grid) for grid in setup.sources if grid in setup.givens]
    if not setup.task.new_sheet:
        doubts.append(layout.doubt(setup.answer))
    return next(filter(None, doubts), "")


def _may_differ(attempt: Attempt, index: int) -> bool:
    """Whether applications may differ on it: it is an array, or may need Ctrl+Shift+Enter."""
    calls = set(attempt.parsed(index).functions)
    needs_keys = calls & {"IF", "TRANSPOSE"} and calls & OF_ARRAYS
    return attempt.is_array(index) or bool(needs_keys)
