"""Each language's tables against a real Calc in that language, with one Calc for each."""

import gettext
import re

import pytest

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.exercises.laptop import Brackets
from sheetcnn.exercises.tasks import Task
from sheetcnn.language.application import Application, app_languages
from sheetcnn.language.current import choose_language, speaking
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.paper.elements import Formula
from sheetcnn.spreadsheet import functions
from sheetcnn.spreadsheet.write import save
from tests.helpers.applications import by_place, work_in_calc
from tests.helpers.compare import differences
from tests.helpers.packs import LESSONS, TESTS, built_in_lesson

MENUS = {
    "add_sheet": "SheetMenu Add",
    "fill_down": "SheetMenu FillCellsMenu FillDown",
    "fill_right": "SheetMenu FillCellsMenu FillRight",
    "copy_sheet": "Move",
    "formula_bar": "InputLineVisible",
}
LABELS = {
    "name_box": ("sc", "SCSTR_QHELP_POSWND", "Name Box"),
    "make_copy": ("sc", "movecopysheet|copy", "C_opy"),
    "insert_before": ("sc", "movecopysheet|insertBeforeLabel", "_Insert before"),
    "new_name": ("sc", "movecopysheet|newNameLabel", "New _name"),
    "formats_only": ("sc", "pastespecial|paste_format|label", "Formats Only"),
    "ok": ("vcl", "SV_BUTTONTEXT_OK", "~OK"),
}
TODAY = {"Formatos solo": "Solo formatos"}  # Calc 7.4's, and what we print
ERRORS = {"#DIV/0!": "1/0", "#NAME?": "nothing", "#VALUE!": '"a"+1', "#NUM!": "10^999"}
# A starter's views stop where its layers stopped, and no answers are entered.
PARTIAL = ("Overview", "Trace", "IoU", "Suppression", "Answers")


@pytest.fixture(scope="module", params=app_languages()[1:])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def in_calc(language, tmp_path_factory):
    """Does steps on a new sheet, S, and returns what they gave."""
    (path,) = sheetcnn.build(output=tmp_path_factory.mktemp("calc") / "any.ods", size=6).files

    def work(steps):
        (results,) = work_in_calc([(path, [["add_sheet", "S"], *steps])], language=language)
        return results[1:]

    return work


def printed_steps(exercise, task, sheet):
    """The steps for Calc's driver, with each cell, formula and range as the key prints it."""
    steps = [["add_sheet", sheet]] if task.new_sheet else []
    for instruction, *rest in exercise.body[-1].steps:
        cells = re.findall(r"`([A-Z]+\d+(?::[A-Z]+\d+)?)`", instruction.words)
        if rest and isinstance(rest[0], Formula):
            text = rest[0].text
            steps.append(["type", sheet, cells[0], getattr(text, "value", text)])
        elif "→" in instruction.words and cells:
            steps.append(["fill", sheet, cells[0]])
    return steps


def lesson_in(language, name, folder):
    """A pack with only its record and one starter, and that starter's solution."""
    with speaking(choose_language(app_language=language)):
        lesson = built_in_lesson(name)
        pack = make_pack(lesson, 1, seed=1, answers="paper")
        (variant,) = pack.variants
        identity = pack.identity(variant.code, variant.names)
        (folder / "pack.json").write_text(pack_json(pack.record), encoding="utf-8")
        save(lesson_workbook(lesson, variant.numbers, identity, 0), [folder / "starter.ods"])
        solution = lesson_workbook(lesson, variant.numbers, identity, None)
        return lesson, list(pack.papers.values())[-1].exercises, solution


def tasks_as_printed(exercises, solution):
    blocks = solution.named()
    return [
        step
        for item, exercise in exercises.items()
        if isinstance(item, Task)
        for step in printed_steps(exercise, item, blocks[item.checked(blocks).block].cells.sheet)
    ]


@pytest.mark.parametrize("name", LESSONS + TESTS)
def test_the_printed_formulas_give_the_solution_and_full_marks(language, name, tmp_path):
    lesson, exercises, solution = lesson_in(language, name, tmp_path)
    steps, saved = tasks_as_printed(exercises, solution), tmp_path / "saved.ods"
    job = tmp_path / "starter.ods", [*steps, ["save", saved], ["all_values", *PARTIAL]]
    found = by_place(work_in_calc([job], language=language)[0][-1])

    solution.sheets = [each for each in solution.sheets if not each.name.startswith(PARTIAL)]
    for sheet in solution.sheets:
        sheet.blocks = [block for block in sheet.blocks if block.name]
    assert differences(solution, found)[:5] == []
    if name in LESSONS:
        assert any(str(said).startswith("All clear.") for said in found["Check"].values())
    (row,) = sheetcnn.mark(tmp_path, saved, tmp_path / "marks").rows
    assert (row.score, row.doubts) == (2 * len(lesson.tasks), [])
    typed = {step[3] for step in steps if step[0] == "type"}
    assert {verdict.formula for verdict in row.tasks.values()} <= typed


def test_the_brackets_exercise_gives_the_keys_answer(language, in_calc, tmp_path):
    _, exercises, _ = lesson_in(language, "relu-pool", tmp_path)
    (exercise,) = (made for item, made in exercises.items() if isinstance(item, Brackets))
    _, (_, shown) = in_calc([["type", "S", "A1", exercise.body[0].text], ["shown", "S", "A1"]])
    assert shown == exercise.short.split(", ")[1]


def test_a_slip_has_calcs_own_names(language, tmp_path):
    _, exercises, solution = lesson_in(language, "relu-pool", tmp_path)
    spelling = Application("calc", language).spelling
    wrong = {"ReLU": "=SUM(0.5,Output!A1)", "Pool": "=SQRT(ReLU!A1)/0"}
    steps = tasks_as_printed(exercises, solution)
    for step in steps:
        if step[0] == "type" and step[1] in wrong:
            step[3] = spelling.formula(wrong[step[1]])
    saved = tmp_path / "saved.ods"
    looks = [["shown", "ReLU", "A1"], ["shown", "Pool", "A1"], ["save", saved]]
    (results,) = work_in_calc([(tmp_path / "starter.ods", steps + looks)], language=language)
    (formula, _), (_, error), _ = results[-3:]

    (row,) = sheetcnn.mark(tmp_path, saved, tmp_path / "marks").rows
    (summed,), (divided,) = row.tasks["ReLU"].mistakes, row.tasks["Pool"].mistakes
    assert summed.typed == formula and "0,5;" in formula
    assert f"{spelling.name('SUM')} adds up" in summed.does
    assert summed.detail == f"uses {spelling.name('SUM')}"
    assert divided.detail == error and divided.does.startswith(f"{error} means")


def test_a_circular_reference_is_known_in_any_language(language, tmp_path):
    lesson_in(language, "relu-pool", tmp_path)
    steps = [["add_sheet", "ReLU"], ["type", "ReLU", "A1", "=MAX(0;A1)"]]
    steps += [["fill", "ReLU", "A1:J10"], ["save", tmp_path / "saved.ods"]]
    work_in_calc([(tmp_path / "starter.ods", steps)], language=language)
    (row,) = sheetcnn.mark(tmp_path, tmp_path / "saved.ods", tmp_path / "marks").rows
    assert [each.kind for each in row.tasks["ReLU"].mistakes] == ["circular"]


def test_functions_and_errors_have_the_names_that_calc_shows(language, in_calc):
    spelling = Application("calc", language).spelling
    names = {
        name for name in (*spelling.renamed, *dir(functions)) if re.fullmatch("[A-Z0-9]+", name)
    }
    formulas = [f"={name}()" for name in sorted(names)] + [f"={x}" for x in ERRORS.values()]
    steps = [(["store", "S", "A1", each], ["shown", "S", "A1"]) for each in formulas]
    shown = in_calc([step for pair in steps for step in pair])[1::2]
    assert [each for each, _ in shown[: len(names)]] == [
        spelling.formula(each) for each in formulas[: len(names)]
    ]
    assert [text for _, text in shown[len(names) :]] == list(map(spelling.name, ERRORS))


def plain(label):
    label = re.sub(r"[~_…]|\.\.\.", "", label)
    return TODAY.get(label, label)


def test_menus_have_the_names_that_calc_shows(language, in_calc):
    ours = Application("calc", language).names
    commands = sorted({each for path in MENUS.values() for each in path.split()})
    *labels, folder = in_calc([*(["menu_label", f".uno:{x}"] for x in commands), ["translations"]])
    shown = dict(zip(commands, map(plain, labels), strict=True))
    calcs = {key: " → ".join(map(shown.get, path.split())) for key, path in MENUS.items()}
    for key, (part, context, english) in LABELS.items():
        calcs[key] = plain(gettext.translation(part, folder, [language]).pgettext(context, english))
    assert {key: ours[key].lower() for key in calcs} == {k: v.lower() for k, v in calcs.items()}
