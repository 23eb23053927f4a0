"""The fresh numbers reach every cell of every task."""

from contextlib import closing
from functools import cache

import numpy as np
import pytest
from openpyxl.formula.translate import Translator

import sheetcnn
from sheetcnn.lessons.scheme import make_scheme
from sheetcnn.marking import judge
from sheetcnn.marking.calculator import Calculator
from sheetcnn.marking.fresh_numbers import fresh_numbers
from sheetcnn.marking.trials import FRESH_POWER, TaskSetup, calculate_trials
from sheetcnn.spreadsheet.engine import calculate
from tests.helpers.packs import LESSONS, built_in_lesson
from tests.helpers.xlsx import open_to_edit


@cache
def trials_of(name):
    scheme = make_scheme(built_in_lesson(name))
    with closing(Calculator()) as calculator:
        return scheme, calculate_trials(scheme, calculator, fresh_numbers(scheme))


@pytest.mark.parametrize("name", LESSONS)
def test_they_change_every_cell_of_every_task(name):
    scheme, trials = trials_of(name)
    for task in scheme.tasks:
        fair = TaskSetup(task, scheme).fair(trials, FRESH_POWER)
        assert len(fair) > 20
        assert np.ptp([trial[task.answer] for trial in fair], axis=0).min() > 1e-3


def test_each_cell_of_a_map_gets_both_signs_zero_and_a_fraction():
    scheme, trials = trials_of("relu-pool")
    (output,) = scheme.reads[scheme.tasks[0].answer]
    values = np.array([trial[output] for trial in trials])
    for kind in (values < 0, values == 0, (values > 0) & (values < 1), values > 255):
        assert kind.any(axis=0).all()


@pytest.mark.parametrize(
    ("name", "formula", "wrong_cells"),
    [
        ("Width", "MIN(D#,J#)-MAX(B#,H#)", 10),
        ("Width", "ABS(MIN(D#,J#)-MAX(B#,H#))", 10),
        ("Height", "MIN(E#,K#)-MAX(C#,I#)", 10),
        ("Height", "MAX(0,E#-I#)", 10),
        ("Height", "M#", 10),
        ("Union", "F#+L#", 10),
        ("IoU", "O#/F#", 10),
        ("IoU", "O#/P#", 0),
        ("Keep", "1", 5),
        ("Keep", "0", 5),
        ("Keep", "IF(G#>=$D$11,1,0)", 4),  # nothing is above the first box
        ("Keep", "IF(H#<=$D$12,1,0)", 5),
        ("Keep", "IF(AND(G#>$D$11,H#<=$D$12),1,0)", 5),
        ("Keep", "IF(AND(G#>=$D$11,H#<$D$12),1,0)", 5),
        ("Keep", "IF(AND(G#>=0.5,H#<=0.3),1,0)", 5),
        ("Keep", "IF(OR(G#<$D$11,H#>$D$12),0,1)", 0),
    ],
)
def test_they_tell_wrong_formulas_from_right_ones_in_each_cell(name, formula, wrong_cells):
    scheme, trials = trials_of("detection")
    (task,) = (task for task in scheme.tasks if task.answer.title == name)
    wanted = task.answer.addresses
    given = [grid for grid in scheme.reads if grid is not task.answer]
    found = calculate(
        {grid.sheet for grid in scheme.reads},
        [(at, formula.replace("#", str(at[1] + 1))) for at in wanted],
        [at for grid in given for at in grid.addresses],
        [[value for grid in given for value in trial[grid]] for trial in trials],
        wanted,
    )
    assert (~TaskSetup(task, scheme).matches(found, trials)).sum() == wrong_cells


def verdict(starter_of, folder, lesson, sheet, cells, formula, **givens):
    """Of the task in these cells, when the pupil has filled them and changed Input's `givens`."""
    pack, starter = starter_of(lesson)
    book = open_to_edit(starter)
    work = book[sheet] if sheet in book else book.create_sheet(sheet)
    for cell in (cell for line in work[cells] for cell in line):
        if formula.startswith("'"):
            cell.value = formula[1:]
        else:
            first = cells.split(":")[0]
            cell.value = Translator(f"={formula}", first).translate_formula(cell.coordinate)
    for address, value in givens.items():
        book["Input"][address] = value
    book.save(folder / "work.xlsx")
    (row,) = sheetcnn.mark(pack, folder / "work.xlsx", folder, force=True).rows
    (found,) = (each for each in row.tasks.values() if each.started)
    assert not found.doubt
    return found.marks, "; ".join(map(str, found.mistakes))


GATE = "backprop", "Backprop", "J14:M17"
RELU = "relu-pool", "ReLU", "A1:J10"
SLIDE = "convolution", "Output", "A1:J10"
SHARE = "classify", "Softmax", "C4:C5"


@pytest.mark.parametrize(
    ("task", "formula", "marks", "said"),
    [
        *((GATE, f"IF({at}>0,O14,0)", 1, "extra $") for at in ("$J$6", "$J6", "J$6")),
        (GATE, "IF($G$6>0,O14,0)", 0, ""),
        (GATE, "IF(O6>0,O14,0)", 2, ""),
        (GATE, "IF(O14>0,O14,0)", 0, "never reads Output"),
        (RELU, "IF(Output!A1>1,Output!A1,0)", 0, "wrong formula"),
        (RELU, "IF(Output!A1>=1,Output!A1,0)", 0, "wrong formula"),
        (RELU, "ROUND(MAX(0,Output!A1),10)", 2, ""),
        (SLIDE, "SUMPRODUCT(Input!A1:C3,Kernel!A1:$C$3)", 1, "missing $"),
        (SLIDE, "SUMPRODUCT(Input!C3:A1,Kernel!$C$1:$A$3)", 2, ""),
        (SHARE, "B4/B4+B5", 0, "wrong formula"),
        (SHARE, "B4/($B$4+$B$5)*100", 0, "wrong formula"),
        (SHARE, "EXP(Scores!B4)/(EXP(Scores!$B$4)+EXP(Scores!$B$5))", 2, ""),
        (("neuron", "Sigmoid1", "B4:B6"), "1/(1+EXP(-Dense1!B4))", 2, ""),
        (("backprop", "Nudge", "G7:G7"), "G6/G4-G5/G4", 2, ""),
        (("relu-pool", "ReLU", "A1:A1"), "'MAX(0;$Output.A1)", 0, "Start with ="),
        (("relu-pool", "ReLU", "A1:A1"), "' =MAX(0,Output!A1)", 0, "Start with ="),
        (("backprop", "Nudge", "G7:G7"), "'(G6-G5)/G4", 0, "Start with ="),
    ],
)
def test_marks_and_the_name_of_the_mistake(starter_of, tmp_path, task, formula, marks, said):
    found, mistakes = verdict(starter_of, tmp_path, *task, formula)
    assert found == marks and said in mistakes


def test_a_formula_that_fails_only_on_the_pupils_own_numbers_loses_marks(
    starter_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(judge, "fresh_numbers", lambda scheme: fresh_numbers(scheme)[:1])
    task = "pixels", "Negative", "A1:L12"
    formula = "IF(AND(Input!A1={},Input!B1={}),7,255-Input!A1)".format
    assert verdict(starter_of, tmp_path, *task, formula(255, 255), A1=3)[0] == 0  # as handed out
    assert verdict(starter_of, tmp_path, *task, formula(3, 255), A1=3)[0] == 0  # as handed in
    assert verdict(starter_of, tmp_path, *task, formula(3, 255))[0] == 2
