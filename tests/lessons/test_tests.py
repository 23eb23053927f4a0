"""The lessons that are tests."""

import re

import pytest

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.documents import Documents
from sheetcnn.lessons.script import LENGTHS
from sheetcnn.packs.pack_file import load_pack
from tests.helpers import pdfs
from tests.helpers.packs import TESTS, built_in_lesson
from tests.helpers.xlsx import open_to_edit

each_test = pytest.mark.parametrize("name", TESTS)


@each_test
@pytest.mark.parametrize("minutes", LENGTHS)
def test_every_form_fits_its_time_and_has_one_total_for_everyone(name, minutes):
    totals = set()
    for seed, laptops in enumerate((True, False), 1):
        pack = make_pack(built_in_lesson(name, minutes, laptops), 4, seed=seed)
        totals |= {sum(paper.marks.values()) for paper in pack.papers.values()}
        totals.add(pack.record.edition.on_paper or pack.record.edition.out_of)
        assert Documents(pack).minutes < 0.9 * minutes
        pages = {tuple(x.short for x in each.exercises.values()) for each in pack.papers.values()}
        assert len(pages) == 5
    assert len(totals) == 1


@each_test
def test_the_page_shows_its_marks_and_nothing_gives_help(name, tmp_path):
    made = sheetcnn.lesson(name, tmp_path, copies=1, format="xlsx")
    edition = load_pack(tmp_path).edition
    page = pdfs.all_text(tmp_path / "pupils/worksheet.pdf")
    assert sum(map(int, re.findall(r"\[(\d+)marks?\]", page))) == edition.out_of
    assert f"{edition.out_of}marks,40minutes" in page and not re.search(r"=[A-Z]+\(|Done", page)
    assert "Markscheme" in pdfs.all_text(tmp_path / "teacher/answer-key.pdf")
    teachers = {path.name for path in made.files if path.parent.name == "teacher"}
    assert teachers == {"answer-key.pdf", "solution.xlsx", "pack.json"}
    book = open_to_edit(next((tmp_path / "pupils").glob("*.xlsx")))
    assert "Check" not in book.sheetnames and "Answers" in book.sheetnames
    cells = " ".join(str(x) for sheet in book for row in sheet.values for x in row if x)
    for task in edition.scheme.tasks:
        assert task.answer.formulas[0] not in cells
    assert not re.search(r"SUMPRODUCT\(|EXP\(|MAX\(0|e\^|added up|becomes", cells)


def test_the_seed_is_random_unless_given_and_stays_with_the_pack():
    lesson = built_in_lesson("school-test")
    first, resit = make_pack(lesson, 1).record, make_pack(lesson, 1).record
    assert first.edition.seed != resit.edition.seed and first.edition.id != resit.edition.id
    assert make_pack(lesson, 2, first).record.edition.id == first.edition.id
    assert make_pack(lesson, 1, seed=5).record.edition.seed == 5
    with pytest.raises(sheetcnn.SheetcnnError, match="alone"):
        make_pack(lesson, 2, group_size=2)


def test_with_answers_on_paper_the_workbook_is_still_known(tmp_path):
    sheetcnn.lesson("school-test", tmp_path / "pack", class_list=["A B", "C D"], answers="paper")
    file = (tmp_path / "pack/pupils/02-C-D-school-test.ods").rename(tmp_path / "work.ods")
    rows = sheetcnn.mark(tmp_path / "pack", file, tmp_path / "marks").rows
    assert [(row.score, row.out_of, row.flags) for row in rows] == [(None, 4, []), (0, 4, [])]


def test_a_pupils_strip_has_their_answers_in_the_pages_shapes():
    pack = make_pack(built_in_lesson("school-test"), 3, seed=1)
    for strip in Documents(pack).key.strips:
        shown = {answer.number: answer.grids for answer in strip.answers}
        questions = {each.number: each for each in pack.papers[strip.code].questions}
        for number, rows in ("1", 1), ("3", 2):
            (grid,) = shown[number]
            assert len(grid) == rows
            assert [x for row in grid for x in row] == [x.right for x in questions[number].boxes]
