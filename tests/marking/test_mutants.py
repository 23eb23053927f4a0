"""Every small change to every task's formula loses marks, unless it changes no result.

IronCalc, on numbers of this file's own making, says which mutants differ from the solution.
"""

import re
from contextlib import ExitStack, closing
from itertools import islice
from xml.sax.saxutils import escape
from zipfile import ZipFile

import ironcalc
import numpy as np
import pytest
from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter

from sheetcnn.api.classes import make_pack
from sheetcnn.marking.calculator import Calculator
from sheetcnn.marking.returned import find_returned
from sheetcnn.marking.submissions import Marker
from sheetcnn.packs.record import CATCH_UP, stamp
from tests.helpers.packs import LESSONS, built_in_lesson

TRIALS = 160
CELL = re.compile(r"(?<![\w$])(\$?)([A-Z]{1,2})(\$?)(\d+)(?![\w!(])")
NUMBER = re.compile(r"(?<![\w$.])\d+(?![\w!])")
SWAPS = {
    **{sign: {">", ">=", "<", "<=", "=", "<>"} - {sign} for sign in (">", ">=", "<", "<=")},
    **{sign: {"+", "-", "*", "/"} - {sign} for sign in "+-*/"},
    "MAX(": {"MIN(", "SUM(", "AVERAGE("},
    "MIN(": {"MAX(", "SUM("},
    "SUM(": {"MAX(", "AVERAGE("},
    "SUMPRODUCT(": {"SUM(", "MAX("},
    "LARGE(": {"SMALL("},
    "AND(": {"OR("},
    "EXP(": {"ABS(", "("},
    "LN(": {"LOG10(", "("},
    "ROW(": {"COLUMN("},
    "COLUMN(": {"ROW("},
    "ROWS(": {"COLUMNS("},
    "COLUMNS(": {"ROWS("},
}
OPERATION = re.compile(r"[A-Z]+\(|[<>]=?|(?<=[\w)])[-+*/]")


def name(row, column):
    return f"{get_column_letter(column + 1)}{row + 1}"


def changes(formula):
    """Each is the part of the formula that goes, and what comes in its place."""
    for found in CELL.finditer(formula):
        across, letters, down, digits = found.groups()
        column, row = column_index_from_string(letters), int(digits)
        yield found, f"{'' if across else '$'}{letters}{down}{row}"
        yield found, f"{across}{letters}{'' if down else '$'}{row}"
        yield found, f"{letters}{row}" if across or down else f"${letters}${row}"
        for x, y in ((column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)):
            if x and y:
                yield found, f"{across}{get_column_letter(x)}{down}{y}"
    for found in NUMBER.finditer(formula):
        yield from ((found, f"({int(found[0]) + step})") for step in (-1, 1))
    for found in OPERATION.finditer(formula):
        yield from ((found, other) for other in sorted(SWAPS.get(found[0], ())))


def filled(formula, places):
    translator = Translator(f"={formula}", name(*places[0]))
    return [translator.translate_formula(name(*place))[1:] for place in places]


def mutants(grid):
    """The formulas of all its cells. Where one fills them all, the pupil fills the mutant too."""
    formulas = grid.formulas
    is_filled = filled(formulas[0], grid.places) == formulas
    for at, formula in enumerate(formulas[:1] if is_filled else formulas):
        yield formulas if is_filled else [*formulas[:at], f"({formula})", *formulas[at + 1 :]]
        texts = [
            formula[: old.start()] + new + formula[old.end() :] for old, new in changes(formula)
        ]
        for text in dict.fromkeys([*texts, f"ABS({formula})", f"INT({formula})"]):
            yield (
                filled(text, grid.places)
                if is_filled
                else [*formulas[:at], text, *formulas[at + 1 :]]
            )


def needed(scheme, answer):
    """The grids on the sheets that a task's mutants can read, and on those that these read."""
    sheets = {answer.sheet}
    for _ in scheme.reads:
        grids = [grid for grid in scheme.reads if grid.sheet in sheets]
        sheets |= {source.sheet for grid in grids for source in scheme.reads[grid]}
    return grids


def contents(grids, changed=None, formulas=()):
    """By sheet and place: a number, a text, or a formula with its =."""
    sheets = {}
    for grid in grids:
        texts = formulas if grid is changed else grid.formulas
        cells = [f"={text}" for text in texts] or grid.values
        sheets.setdefault(grid.sheet_title, {}).update(zip(grid.places, cells, strict=True))
    return sheets


def write_xlsx(path, sheets):
    """As little as a reader needs, since there are hundreds."""

    def cell(place, value):
        if str(value).startswith("="):
            return f'<c r="{name(*place)}"><f>{escape(value[1:])}</f></c>'
        kind = "str" if isinstance(value, str) else "n"
        return f'<c r="{name(*place)}" t="{kind}"><v>{value}</v></c>'

    links = "".join(f'<Relationship Id="{n}" Type="worksheet" Target="{n}.xml"/>' for n in sheets)
    names = "".join(f'<sheet name="{each}" id="{each}"/>' for each in sheets)
    with ZipFile(path, "w") as package:
        package.writestr(
            "_rels/.rels", '<Relationship Id="b" Type="officeDocument" Target="b.xml"/>'
        )
        package.writestr("_rels/b.xml.rels", f"<Relationships>{links}</Relationships>")
        package.writestr("b.xml", f"<workbook>{names}</workbook>")
        for title, cells in sheets.items():
            rows = "".join(cell(*item) for item in cells.items())
            package.writestr(f"{title}.xml", f"<sheetData>{rows}</sheetData>")


def draw(grid, rng, style):
    low, high, count = grid.allowed.low, grid.allowed.high, len(grid.places)
    if style == 0:
        numbers = rng.integers(-1 if low < 0 else 0, rng.integers(2, 4), count) / (1 + (high == 1))
    elif high <= 255:
        numbers = rng.uniform(low, high, count) / (10 if style == 1 and rng.random() < 0.5 else 1)
    else:
        usual = np.abs(grid.values).mean() or 1
        numbers = rng.normal(0, usual * 10 ** rng.uniform(-4 * (style == 1), 0.5), count)
    numbers = np.clip(numbers if low < 0 else np.abs(numbers), low, high)
    if grid.order == "boxes":
        starts = numbers.reshape(-1, 4)[:, :2]
        sides = numbers.reshape(-1, 4)[:, 2:]
        return np.hstack([starts, starts + np.where(sides, sides, 1)]).ravel()
    numbers = numbers.round() if grid.allowed.whole else numbers
    return -np.sort(-numbers) if grid.order == "falling" else numbers


class IronCalc:
    def __init__(self, sheets):
        self.model, self.sheets = ironcalc.create("book", "en", "UTC"), list(sheets)
        for title in sheets:
            self.model.add_sheet(title)
        self.calculate(self.entries(sheets))

    def entries(self, sheets):
        """What to type into which cell."""
        return [
            (self.sheets.index(title) + 1, row + 1, column + 1, str(value))
            for title, cells in sheets.items()
            for (row, column), value in cells.items()
        ]

    def values(self, grid):
        sheet = self.sheets.index(grid.sheet_title) + 1
        found = (self.model.get_cell_value(sheet, r + 1, c + 1) for r, c in grid.places)
        return np.array([x if isinstance(x, float | int) else np.nan for x in found], float)

    def calculate(self, entries):
        for entry in entries:
            self.model.set_user_input(*entry)
        self.model.evaluate()


def solved(scheme, task):
    """Givens within the task's range, each with the solution's values. No guard is needed."""
    rng, grids = np.random.default_rng(12), needed(scheme, task.answer)
    book = IronCalc(contents(grids))
    chain = {task.answer, *scheme.upstream(task.answer)}
    powers = [x for g in chain if "EXP(" in "".join(g.formulas[:1]) for x in scheme.reads[g]]
    for trial in range(3 * TRIALS):
        givens = {}
        for grid in (grid for grid in grids if grid.allowed):
            numbers = draw(grid, rng, trial % 4 if trial % 4 < 3 else rng.integers(3)).tolist()
            givens.setdefault(grid.sheet_title, {}).update(zip(grid.places, numbers, strict=True))
        book.calculate(entries := book.entries(givens))
        if all(np.abs(book.values(grid)).max() < 12 for grid in powers):
            yield entries, book.values(task.answer)


def differs(sheets, grid, trials):
    book = IronCalc(sheets)
    for givens, expected in trials:
        book.calculate(givens)
        if not np.allclose(book.values(grid), expected, rtol=1e-7, atol=1e-9):
            return True
    return False


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_mutant_loses_marks_exactly_if_it_differs(lesson, tmp_path):
    record = make_pack(built_in_lesson(lesson), 0).record
    scheme, cases = record.edition.scheme, {}
    for position, task in enumerate(scheme.tasks):
        # As in a catch-up workbook, the earlier tasks came done and take no time to mark.
        check = {"Check": {(0, 0): stamp(record.edition.id, f"{CATCH_UP}{position}")}}
        grids, trials = needed(scheme, task.answer), list(islice(solved(scheme, task), TRIALS))
        assert len(trials) > 20
        for formulas in mutants(task.answer):
            sheets, file = contents(grids, task.answer, formulas), f"{len(cases)}.xlsx"
            write_xlsx(tmp_path / file, sheets | check)
            cases[file] = position, formulas[:3], differs(sheets, task.answer, trials)
    with ExitStack() as stack:
        marker = Marker(record, stack.enter_context(closing(Calculator())))
        files = find_returned([tmp_path], stack)
        verdicts = {file.name: marker.mark(file).verdicts[cases[file.name][0]] for file in files}
    assert {wrong for *_, wrong in cases.values()} == {True, False}
    assert [
        (*case, verdicts[file])
        for file, case in cases.items()
        if (verdicts[file].marks < 2) != case[2] or verdicts[file].doubt
    ] == []
