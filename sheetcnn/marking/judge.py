"""Marks for one workbook: its formulas are tried on fresh numbers."""

import math
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.marking.calculator import Calculator, Overwhelmed
from sheetcnn.marking.diagnose import CIRCULAR, Attempt, diagnose, lacks_equals_sign
from sheetcnn.marking.fresh_numbers import Givens, fresh_numbers, is_valid
from sheetcnn.marking.layout import Layout, Placed
from sheetcnn.marking.mistakes import Mistake
from sheetcnn.marking.reach import Job, Reach
from sheetcnn.marking.rewrite import OF_ARRAYS
from sheetcnn.marking.trials import FRESH_POWER, OWN_POWER, Question, Trial, calculate_trials
from sheetcnn.marking.work import Work
from sheetcnn.packs.record import PlainNumbers
from sheetcnn.packs.scheme import MARKS_PER_TASK, Grid, Scheme
from sheetcnn.spreadsheet.dialects import address
from sheetcnn.spreadsheet.read.cells import Address, Cell, ErrorValue, Value

_BEYOND_THE_ENGINE = {"Name", "NImpl", "Error", "Spill", "Calc"}  # its codes for what it cannot do
_MOST_STAND_INS = 6  # sheets tried for one that is missing


@dataclass(frozen=True)
class Verdict:
    marks: int = 0  # with a doubt, only those that are certain
    mistakes: tuple[Mistake, ...] = ()
    doubt: str = ""  # why the teacher must look at it
    came_done: bool = False  # in a catch-up workbook or the solution
    hint: str = ""  # the task's, for the pupil's slip

    @property
    def started(self) -> bool:
        return not any(mistake.kind in ("no-sheet", "empty") for mistake in self.mistakes)


def _cells(work: Work, placed: Placed) -> list[Cell | None]:
    cells = work.sheet(placed.sheet).cells
    return [cells.get(at[1:]) for at in placed.addresses]


def _grid_on(work: Work, sheet: str, answer: Grid) -> Placed | None:
    """Where the numbers and formulas of an added sheet start, if it has any."""
    cells = work.sheet(sheet).cells
    filled = [at for at, cell in cells.items() if cell.formula or isinstance(cell.value, float)]
    filled = filled or [at for at, cell in cells.items() if lacks_equals_sign(cell)]
    if not filled:
        return None
    # Typed numbers beside a grid of formulas are its rulers.
    rows, columns = zip(*([at for at in filled if cells[at].formula] or filled), strict=True)
    return Placed(answer, sheet, *((0, 0) if (0, 0) in filled else (min(rows), min(columns))))


def _same(saved: Value, found: Value) -> bool:
    if isinstance(saved, float | int) and isinstance(found, float | int):
        return math.isclose(saved, found, rel_tol=1e-6, abs_tol=1e-9)
    return saved == found


def _own_numbers(layout: Layout, scheme: Scheme, numbers: PlainNumbers) -> list[Givens]:
    """The givens that the pupil was handed, and those in their file if they differ."""
    handed_out: dict[Address, Value] = {}
    for name in scheme.numbers_at.keys() & numbers.keys():
        handed_out |= zip(scheme.numbers_at[name], np.ravel(numbers[name]).tolist(), strict=True)
    issued, saved = {}, {}
    for grid in (grid for grid in scheme.reads if grid.allowed):
        usual = map(handed_out.get, grid.addresses, grid.values)
        issued[grid] = saved[grid] = np.array(list(usual), dtype=float).tolist()
        cells = _cells(layout.work, layout.home(grid))
        typed = [cell.value for cell in cells if cell and isinstance(cell.value, float)]
        if len(typed) == len(cells) and is_valid(grid, typed):
            saved[grid] = typed
    return [issued] if issued == saved else [issued, saved]


class Judge:
    def __init__(self, scheme: Scheme, calculator: Calculator) -> None:
        self._scheme, self._calculator = scheme, calculator
        trials = calculate_trials(scheme, calculator, fresh_numbers(scheme))
        questions = (Question(task, scheme) for task in scheme.tasks)
        self._fresh = {question: question.fair(trials, FRESH_POWER) for question in questions}
        self._on_fresh_numbers = lru_cache(maxsize=32)(self._try_fresh_numbers)
        self._own_trials: list[Trial] = []  # of the workbook that is being marked

    def mark(self, work: Work, numbers: PlainNumbers, came_done: int = 0) -> tuple[Verdict, ...]:
        """A verdict for each task. The first `came_done` were not the pupil's to do."""
        verdicts: list[Verdict] = []
        faulty: dict[Grid, Placed] = {}  # earlier tasks that are wrong, and where they are
        layout = Layout(work, self._scheme)
        own = _own_numbers(layout, self._scheme, numbers)
        self._own_trials = calculate_trials(self._scheme, self._calculator, own)
        for question in self._fresh:
            if len(verdicts) < came_done:
                verdicts.append(Verdict(came_done=True))
                continue
            home = layout.home(question.answer)
            try:
                verdict, placed = self._judge(layout, question, faulty)
            except Overwhelmed:
                verdict, placed = Verdict(doubt="its formulas take too much time or memory"), home
            if verdict.marks < MARKS_PER_TASK or placed != home:
                faulty[question.answer] = placed
            verdicts.append(replace(verdict, hint=question.task.hint))
        return tuple(verdicts)

    def _judge(
        self, layout: Layout, question: Question, faulty: dict[Grid, Placed]
    ) -> tuple[Verdict, Placed]:
        work, home = layout.work, layout.home(question.answer)
        attempt = self._find(layout, question, faulty)
        if attempt is None:
            if not question.task.new_sheet and (doubt := _disturbed(layout, question)):
                return Verdict(doubt=doubt), home  # the task's own cells may have moved too
            first = address(*home.addresses[0][1:])
            absent = Mistake("empty", first) if home.sheet in work.titles else Mistake("no-sheet")
            return Verdict(0, (absent,)), home

        placed, astray = attempt.reach.wanted, []
        doubt = self._compare_with_saved(attempt) or _disturbed(layout, question)
        if placed.sheet.strip() != home.sheet:
            astray.append(Mistake("misnamed", detail=f"named “{work.titles[placed.sheet]}”"))
        is_misplaced = placed[2:] != ((0, 0) if question.task.new_sheet else home[2:])
        if is_misplaced:
            astray.append(Mistake("misplaced", attempt.name(0)))
        marks = min(attempt.marks, 1) if astray else attempt.marks
        if doubt and not all(attempt.right):
            return Verdict(marks, tuple(astray), doubt), placed
        mistakes = diagnose(attempt)
        if is_misplaced:  # which is enough to make it read the wrong cells
            mistakes = [each for each in mistakes if each.kind not in ("window", "unfilled")]
        return Verdict(marks, (*astray, *mistakes)), placed

    def _find(
        self, layout: Layout, question: Question, faulty: dict[Grid, Placed]
    ) -> Attempt | None:
        """The pupil's work on this task, even if its sheet has another name."""
        work, answer = layout.work, question.answer

        def grid_on(sheet: str) -> Placed | None:
            if question.task.new_sheet:
                return _grid_on(work, sheet, answer)
            placed = layout.home(answer)._replace(sheet=sheet)
            return placed if any(_cells(work, placed)) else None

        if grid := grid_on(answer.sheet):
            attempt = self._best(layout, question, grid, faulty)
            if attempt.marks or answer.bounds[:2] != (0, 0):
                return attempt
            start = _grid_on(work, answer.sheet, answer) or grid  # perhaps beneath a title
            lower = attempt if start == grid else self._best(layout, question, start, faulty)
            return lower if all(lower.right) else attempt
        if answer.sheet in work.titles and not question.task.new_sheet:
            return None

        def likeness(sheet: str) -> float:
            return SequenceMatcher(None, sheet, answer.sheet).ratio()

        taken = {each.sheet for each in faulty.values() if each.grid.sheet != answer.sheet}
        spare = [sheet for sheet in work.added if sheet not in taken and sheet != "check"]
        attempts = []
        for sheet in sorted(spare, key=likeness, reverse=True)[:_MOST_STAND_INS]:
            if grid := grid_on(sheet):
                attempt = self._best(layout, question, grid, faulty)
                fits = all(attempt.cells) and len(work.sheet(sheet).cells) == len(attempt.cells)
                if attempt.marks or fits or likeness(sheet) >= 0.6:
                    attempts.append(attempt)
        return max(attempts, key=lambda attempt: attempt.marks, default=None)

    def _best(
        self, layout: Layout, question: Question, placed: Placed, faulty: dict[Grid, Placed]
    ) -> Attempt:
        """Earlier tasks are put right where they belong, or where the pupil has them, or left."""
        wrong = {grid: faulty[grid] for grid in question.right if grid in faulty}
        ways: list[tuple[list[Grid], dict[Grid, Placed]]] = [(question.right, {})]
        if any(at != layout.home(grid) for grid, at in wrong.items()):
            ways.append((question.right, wrong))
        if wrong:
            ways.append((question.givens, {}))
        attempts: list[Attempt] = []
        for right, astray in ways:
            reach, cells = Reach(layout, placed, right, astray), _cells(layout.work, placed)
            found, matches = self._on_fresh_numbers(question, reach.job)
            if matches.any() and (own := question.fair(self._own_trials, OWN_POWER)):
                on_own = self._run(reach.job, own)
                found, matches = found + on_own, matches & question.matches(on_own, own)
            earned = [bool(c and c.formula and m) for c, m in zip(cells, matches, strict=True)]
            attempts.append(Attempt(question, reach, cells, found, earned))
            if all(earned):
                break

        def merit(attempt: Attempt) -> tuple[int, int]:
            read = {each.grid for each in attempt.reach.restored}
            return attempt.marks, len(read.intersection(question.sources))

        return max(attempts, key=merit)

    def _try_fresh_numbers(self, question: Question, job: Job) -> tuple[list[list[Value]], Array]:
        found = self._run(job, self._fresh[question])
        return found, question.matches(found, self._fresh[question])

    def _run(self, job: Job, trials: list[Trial]) -> list[list[Value]]:
        inputs = [at for at, _ in job.constants]
        runs = [[value for _, value in job.constants] for _ in trials]
        for placed in job.restored:
            inputs += placed.addresses
            for run, trial in zip(runs, trials, strict=True):
                run += trial[placed.grid]
        sheets, formulas = list(job.sheets), list(job.formulas)
        return self._calculator.run(sheets, formulas, inputs, runs, job.wanted.addresses)

    def _run_as_saved(self, reach: Reach) -> list[Value]:
        """With nothing put right, so that the engine should give what the pupil saw."""
        job = reach.job
        formulas, values = list(job.formulas), dict(job.constants)
        for placed in job.restored:
            for at, cell in zip(placed.addresses, _cells(reach.work, placed), strict=True):
                if cell and isinstance(cell.value, ErrorValue):
                    formulas.append((at, "NA()"))
                elif cell:
                    values[at] = cell.value
        runs, wanted = [list(values.values())], job.wanted.addresses
        return self._calculator.run(list(job.sheets), formulas, list(values), runs, wanted)[0]

    def _compare_with_saved(self, attempt: Attempt) -> str:
        """Where engine and pupil's application disagree, believe its errors and doubt the rest."""
        saved = {n: cell.value for n, cell in enumerate(attempt.cells) if cell and cell.formula}
        shows_errors = any(isinstance(value, ErrorValue) for value in saved.values())
        may_differ = bool(saved) and _may_differ(attempt, min(saved))
        if not (shows_errors or may_differ) and all(attempt.right[index] for index in saved):
            return ""
        if attempt.reach.doubt and not all(attempt.right):
            return attempt.reach.doubt
        found = self._run_as_saved(attempt.reach)
        was_calculated = any(saved.values())  # some programs save 0 or nothing for every formula
        doubts = []
        for index, value in saved.items():
            ours = found[index]
            code = ours.code if isinstance(ours, ErrorValue) else None
            is_trusted = attempt.right[index] and (code or not may_differ)
            if isinstance(value, ErrorValue) and code:
                attempt.explained.add(index)
            elif isinstance(value, ErrorValue):
                attempt.right[index] = False  # it is not an earlier task's error
            elif is_trusted or (code in CIRCULAR and not value):  # Excel shows 0
                continue
            elif code in _BEYOND_THE_ENGINE:
                doubts.append((index, "the marker cannot calculate the formula in {}"))
            elif (was_calculated or code) and value is not None and not _same(value, ours):
                attempt.right[index] = False
                doubts.append((index, "the marker and the saved file disagree on the value of {}"))
        return doubts[0][1].format(attempt.name(doubts[0][0])) if doubts else ""


def _disturbed(layout: Layout, question: Question) -> str:
    doubts = [layout.doubt(grid) for grid in question.sources if grid in question.givens]
    if not question.task.new_sheet:
        doubts.append(layout.doubt(question.answer))
    return next(filter(None, doubts), "")


def _may_differ(attempt: Attempt, index: int) -> bool:
    """Applications differ on arrays, and on which formulas need Ctrl+Shift+Enter."""
    calls = set(attempt.parsed(index).functions)
    needs_keys = calls & {"IF", "TRANSPOSE"} and calls & OF_ARRAYS
    return attempt.is_array(index) or bool(needs_keys)
