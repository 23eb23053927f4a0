"""Submissions made in a real Calc, and saved by it in both formats."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

import sheetcnn
from sheetcnn.reading.class_lists.class_list import Pupil
from sheetcnn.reference.forward import forward
from tests.helpers.applications import calc_command, work_in_calc
from tests.helpers.packs import only_starters
from tests.marking.pupils import CASES, RIGHT

NAMES = ["=1+1", '+Zoë; "Z"', "@A1,=2+2", *(f"Pupil {n}" for n in range(4, len(CASES) + 1))]
# Those in which every sheet and cell is where it belongs, so that Calc's values can be compared.
IN_PLACE = [
    name
    for name, case in CASES.items()
    if "?" not in case.marks
    and not any(word in case.mistakes for word in ("sheet", "starting"))
    and name not in ("changed givens", "filled to row 10000")
]


def _trials(pack):
    """Not the marker's own numbers. Ramps let each corner win, and one kernel is all negative."""
    rng, (rows, columns) = np.random.default_rng(1), np.indices((1, 12, 12))[1:]
    pictures = [
        down * rows * 7 + across * columns * 3 + 120 for down in (1, -1) for across in (1, -1)
    ]
    pictures += [rng.integers(0, 256, (1, 12, 12)) for _ in range(5)]
    signs = [1, 1, 1, 1, -1, 1e-4, *rng.choice([-1, 1], (3, 3, 3))]
    return [
        {"Input": picture, "Kernel": sign * rng.uniform(0.3, 1.7, (1, 1, 3, 3))}
        for picture, sign in zip(pictures, signs, strict=True)
    ]


def _try_in_calc(pack, name):
    relu, pool = ("relu", "POOL") if name == "lower case" else ("ReLU", "Pool")
    return [
        step
        for numbers in _trials(pack)
        for step in (
            ["set_values", "Input", "A1:L12", numbers["Input"][0].tolist()],
            ["set_values", "Kernel", "A1:C3", numbers["Kernel"][0, 0].tolist()],
            ["values", relu, "A1:J10"],
            ["values", pool, "A1:E5"],
        )
    ]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    pack = only_starters(folder / "pack", "relu-pool", list(map(Pupil, NAMES)), answers="paper")
    jobs = []
    (folder / "returned").mkdir()
    for variant, (name, case) in zip(pack.variants, CASES.items(), strict=True):
        saves = [["save", folder / "returned" / f"{name}.{kind}"] for kind in ("ods", "xlsx")]
        trials = _try_in_calc(pack, name) if name in IN_PLACE else []
        starter = folder / "pack" / "pupils" / variant.file
        jobs.append((starter, case.steps + saves + trials))
    seen = dict(zip(CASES, work_in_calc(jobs), strict=True))
    marked = sheetcnn.mark(folder / "pack", folder / "returned", folder / "marks")
    return pack, {row.file: row for row in marked.rows}, seen, folder


@pytest.mark.parametrize("kind", ["ods", "xlsx"])
@pytest.mark.parametrize("name", CASES)
def test_score_and_diagnosis(lesson, name, kind):
    row, case = lesson[1][f"{name}.{kind}"], CASES[name]
    marks = tuple("?" if verdict.doubt else verdict.marks for verdict in row.tasks.values())
    assert (marks, " ".join(row.mistakes)) == (case.marks, case.mistakes), row.doubts
    assert row.pupil == NAMES[list(CASES).index(name)]
    assert row.notes == ("One of 2 files for this pupil.",)


@pytest.mark.parametrize("name", IN_PLACE)
def test_calc_gives_the_same_marks_on_other_numbers(lesson, name):
    pack, rows, seen, _ = lesson
    trials, right = _trials(pack), [True, True]
    results = seen[name][-4 * len(trials) :]
    for n, numbers in enumerate(trials):
        scene = pack.lesson.topic.scene_for(numbers)
        for task, expected in enumerate(forward(scene.network, scene.pixels)[-2:]):
            shown = results[4 * n + 2 + task]
            values = [[x if isinstance(x, float) else np.nan for x in line] for line in shown]
            right[task] &= np.isclose(values, expected[0])
    in_calc = [int(cells[0, 0]) + int(cells.all()) for cells in right]
    ours = [verdict.marks for verdict in rows[f"{name}.ods"].tasks.values()]
    assert ours[0] == in_calc[0]
    # Calc gives no follow-through.
    assert ours[1] == in_calc[1] if ours[0] == 2 else ours[1] >= in_calc[1]
    assert (in_calc == [2, 2]) == (name in RIGHT)


def test_calc_opens_the_marks_and_runs_nothing(lesson):
    folder = lesson[3]
    shutil.copy(folder / "marks" / "marks.csv", folder / "control.csv")
    with (folder / "control.csv").open("a", encoding="utf-8") as control:
        control.write("=1+1\r\n")
    commas_and_utf8 = "--infilter=CSV:44,34,76"  # with no dialog, Calc detects nothing
    command = [*calc_command(folder), commas_and_utf8, "--convert-to", "xlsx", "--outdir", folder]
    subprocess.run([*command, folder / "control.csv"], check=True, capture_output=True, timeout=300)
    head, *lines, planted = openpyxl.load_workbook(folder / "control.xlsx").active.rows
    assert planted[0].data_type == "f"
    assert not any(cell.data_type == "f" for line in lines for cell in line)
    assert [cell.value for cell in head] == [
        *("pupil", "file", "score", "out_of", "mistakes", "ReLU", "Pool", "formulas", "answers")
    ]
    assert [line[0].value for line in lines[:6:2]] == [f"'{name}" for name in NAMES[:3]]
    assert [cell.value for cell in lines[0][2:4]] == [4, 4]


@pytest.mark.parametrize(("base", "marks"), [("EXP(1)", 2), ("2.718", 2), ("3", 0)])
def test_a_power_too_small_for_calc_costs_a_right_formula_nothing(base, marks, tmp_path):
    """The worksheet has pupils try a bias of 1000, and some leave it there."""
    only_starters(tmp_path / "pack", "classify", answers="paper")
    steps = [
        ["type", "Weights", "C29", 1000],
        ["type", "Scores", "B4", "=SUMPRODUCT($Flatten.B4:B28;$Weights.B4:B28)+$Weights.B29"],
        ["type", "Scores", "B5", "=SUMPRODUCT($Flatten.B4:B28;$Weights.C4:C28)+$Weights.C29"],
        ["type", "Softmax", "B4", f"={base}^($Scores.B4-MAX($Scores.$B$4:$B$5))"],
        ["fill", "Softmax", "B4:B5"],
        *(["save", tmp_path / "in" / f"work.{ending}"] for ending in ("ods", "xlsx")),
        ["shown", "Softmax", "B4"],
    ]
    ((*_, (_, shown)),) = work_in_calc([(tmp_path / "pack/pupils/classify.ods", steps)])
    assert shown in ("#NUM!", "0.0000")  # which depends on Calc's version
    rows = sheetcnn.mark(tmp_path / "pack", tmp_path / "in", tmp_path / "marks").rows
    assert [row.tasks["Powers"].marks for row in rows] == [marks] * 2
