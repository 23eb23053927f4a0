"""What must hold of the marks of each built-in lesson that has a sheet Answers."""

from functools import cache
from itertools import permutations
from statistics import mean

import pytest

import sheetcnn
from sheetcnn import catalogue
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.script import LENGTHS
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.marking.answers import judge
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.spreadsheet.read.cells import ReadCell
from sheetcnn.spreadsheet.write import save
from sheetcnn.toml_table import read_toml
from tests.helpers.answers import enter, entries, questions_of, right_answers
from tests.helpers.packs import built_in_lesson

TASK_MARKS = 2
LESSONS = [
    name for name, path in catalogue.built_in("lessons").items() if read_toml(path).flag("answers")
]

pytestmark = [
    pytest.mark.parametrize("minutes", LENGTHS),
    pytest.mark.parametrize("name", LESSONS),
]


@cache
def pack_of(name, minutes):
    return make_pack(built_in_lesson(name, minutes), 5, seed=1)


def out_of(pack):
    questions = pack.papers[pack.variants[0].code].questions
    return TASK_MARKS * len(pack.lesson.tasks) + sum(each.marks for each in questions)


def copied(mine, theirs):
    """Their answers, copied with care: options by their words, and statements in my order."""
    boxes = theirs.boxes
    labels = [box.label for box in boxes]
    if len(set(labels)) == len(labels) and set(labels) == {box.label for box in mine.boxes}:
        boxes = [boxes[labels.index(box.label)] for box in mine.boxes]
    texts = [box.right.split(") ", 1)[-1] if box.options else box.right for box in boxes]
    return Entered([ReadCell(text) for text in texts], [None] * len(texts))


def copiers_marks(pack):
    """The mean for a pupil who types the printed formulas and another pupil's answers."""
    pages = [pack.papers[variant.code].questions for variant in pack.variants]
    answers = mean(
        sum(judge(own, copied(own, other)).marks for own, other in zip(*pair, strict=True))
        for pair in permutations(pages, 2)
    )
    return answers + TASK_MARKS * sum(not task.discover for task in pack.lesson.tasks)


def test_the_keys_answers_in_a_starter_earn_every_answer_mark(name, minutes, tmp_path):
    pack = pack_of(name, minutes)
    variant = pack.variants[0]
    (tmp_path / "pack.json").write_text(pack_json(pack.record), encoding="utf-8")
    identity = pack.identity(variant.code, variant.names)
    save(lesson_workbook(pack.lesson, variant.numbers, identity, 0), [tmp_path / "starter.xlsx"])
    questions = questions_of(tmp_path, variant.code)
    typed = entries(questions, right_answers(questions))
    work = enter(tmp_path / "starter.xlsx", tmp_path / "in/work.xlsx", typed)

    (row,) = (row for row in sheetcnn.mark(tmp_path, work, tmp_path / "marks").rows if row.file)
    assert {number: result.marks for number, result in row.questions.items()} == {
        number: question.marks for number, question in questions.items()
    }
    assert row.answers > 0 and (row.out_of, row.doubts) == (out_of(pack), [])


def test_at_least_half_the_marks_are_worked_out(name, minutes):
    pack = pack_of(name, minutes)
    questions = pack.papers[pack.variants[0].code].questions
    worked = sum(each.marks for each in questions if not each.is_read_off)
    worked += TASK_MARKS * sum(task.discover for task in pack.lesson.tasks)
    assert worked >= out_of(pack) / 2


def test_printed_formulas_and_a_neighbours_answers_earn_clearly_fewer(name, minutes):
    pack = pack_of(name, minutes)
    assert copiers_marks(pack) <= 2 / 3 * out_of(pack)
