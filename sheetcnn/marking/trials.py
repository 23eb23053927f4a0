"""Trials: the solution, calculated on a set of givens. A right formula agrees with it in each."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.marking.calculator import Calculator
from sheetcnn.marking.fresh_numbers import Givens
from sheetcnn.marking.rewrite import rewrite
from sheetcnn.packs.scheme import Grid, MarkedTask, Scheme
from sheetcnn.spreadsheet.read.cells import Address, CellValue, ErrorValue
from sheetcnn.spreadsheet.tokens import parse

Trial = dict[Grid, list[CellValue]]
# The largest powers of e that are tried. Past the first, right formulas differ in their rounding.
# Past the second, a formula without an overflow guard may fail, as tanh's EXP(2*x) does.
FRESH_POWER, OWN_POWER = 12, 350
_POWER_OF_E = re.compile(r"(EXP|TANH)\(")  # a pupil may write tanh out with powers of e
_NUMBER = float, int


def calculate_trials(
    scheme: Scheme, calculator: Calculator, givens: Sequence[Givens]
) -> list[Trial]:
    typed = [grid for grid in scheme.reads if not grid.formulas]
    calculated = [grid for grid in scheme.reads if grid.formulas]
    trials: list[Trial] = [
        {grid: [*each.get(grid, grid.values)] for grid in typed} for each in map(dict, givens)
    ]
    wanted = [at for grid in calculated for at in grid.addresses]
    results = calculator.run(
        sorted({grid.sheet for grid in scheme.reads}),
        list(zip(wanted, (text for grid in calculated for text in grid.formulas), strict=True)),
        [at for grid in typed for at in grid.addresses],
        [[value for values in trial.values() for value in values] for trial in trials],
        wanted,
    )
    for trial, values in zip(trials, map(iter, results), strict=True):
        trial |= {grid: [next(values) for _ in grid.places] for grid in calculated}
    return trials


def same_value(one: CellValue, other: CellValue) -> bool:
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)
    return one == other


def _numbers(rows: Sequence[Sequence[CellValue]]) -> Array:
    """A table of values, with NaN for any that is no number."""
    return np.array([[x if isinstance(x, _NUMBER) else np.nan for x in row] for row in rows], float)


@dataclass(frozen=True, eq=False)
class TaskSetup:
    """A task, with the grids that are put right before its formulas are judged."""

    task: MarkedTask
    scheme: Scheme

    @property
    def answer(self) -> Grid:
        return self.task.answer

    @cached_property
    def solution(self) -> dict[Address, str]:
        """The solution's formulas, in the form in which the engine is given a pupil's."""
        cells = zip(self.answer.addresses, self.answer.formulas, strict=True)
        return {at: rewrite(parse(formula, at[0]).text, at[1:], None) for at, formula in cells}

    @cached_property
    def sources(self) -> list[Grid]:
        """What the solution's formula reads."""
        return [grid for grid in self.scheme.reads[self.answer] if grid is not self.answer]

    @cached_property
    def right(self) -> list[Grid]:
        """The grids to put right: what it depends on, the givens, and independent tasks."""
        scheme, answer = self.scheme, self.answer
        others = {
            each.answer for each in scheme.tasks if answer not in scheme.upstream(each.answer)
        }
        chosen = (scheme.upstream(answer) | others) - {answer}
        return [grid for grid in scheme.reads if grid in chosen or grid.allowed]

    @cached_property
    def givens(self) -> list[Grid]:
        """Those of `right` that depend on no task."""
        tasks = {task.answer for task in self.scheme.tasks}
        return [grid for grid in self.right if not tasks & {grid, *self.scheme.upstream(grid)}]

    @cached_property
    def curves(self) -> list[Grid]:
        """The grids with a power of e, among its own and those that it depends on."""
        needed = {self.answer, *self.scheme.upstream(self.answer)}
        return [grid for grid in needed if any(map(_POWER_OF_E.search, grid.formulas[:1]))]

    @cached_property
    def powers(self) -> list[Grid]:
        """The grids that its `curves` read, whose numbers become powers of e."""
        return [source for grid in self.curves for source in self.scheme.reads[grid]]

    def values_read(self, trial: Trial) -> dict[Address, CellValue]:
        """The values of its sources in this trial."""
        cells = (zip(grid.addresses, trial[grid], strict=True) for grid in self.sources)
        return {at: value for grid in cells for at, value in grid}

    def fair(self, trials: list[Trial], largest_power: float) -> list[Trial]:
        """The trials in which the solution has no error, and no power of e is too large."""
        return [
            trial
            for trial in trials
            if not any(isinstance(value, ErrorValue) for value in trial[self.answer])
            and all(np.abs(_numbers([trial[grid]])).max() <= largest_power for grid in self.powers)
        ]

    def matches(self, found: list[list[CellValue]], trials: list[Trial]) -> Array:
        """For each cell, whether it is right, to about eight digits, in every trial."""
        if not trials:
            return np.ones(len(self.answer.places), dtype=bool)
        expected = _numbers([trial[self.answer] for trial in trials])
        given = [[1.0, *(x for grid in self.sources for x in trial[grid])] for trial in trials]
        sizes = np.abs(_numbers(given))
        # Rounding grows with the numbers that go in, and when one of them is a small divisor.
        noise = 1e-13 * np.nanmax(np.hstack([sizes, np.abs(expected)]), axis=1)
        if "/" in self.answer.formulas[0]:
            noise /= np.maximum(1e-6, sizes.min(axis=1, where=sizes > 0, initial=1))
        close = np.isclose(_numbers(found), expected, rtol=1e-8, atol=1e-10 + noise[:, None])
        return np.asarray(close.all(axis=0))
