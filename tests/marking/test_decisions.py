import csv
import json
import shutil

import pytest

import sheetcnn
from sheetcnn import SheetcnnError
from sheetcnn.marking.reports import Pages
from tests.helpers.answers import enter, entries, questions_of, right_answers
from tests.marking.conftest import Classroom

NAMES = ["Ann Lee", "Ben Ito", "Cy Oh"]

pytestmark = pytest.mark.usefixtures("blank_pages")


def unsure(book, sheet="ReLU"):
    for line in book[sheet].iter_rows():
        for cell in line:
            cell.value += '*ROT13("1")'


class Room:
    """A copy of a pack, and a folder of returned files."""

    def __init__(self, classroom, folder):
        self.classroom, self.pack, self.files = classroom, folder / "pack", folder / "in"
        self.out = folder / "out"
        shutil.copytree(classroom.folder, self.pack)

    def hand_in(self, name, pupil=0, change=None, source=None):
        return self.classroom.hand_in(self.files / name, pupil, change, source)

    def mark(self, *places):
        self.marked = sheetcnn.mark(self.pack, places or self.files, self.out, force=True)
        return [
            (row.pupil, "?" if row.doubts else row.score) for row in self.marked.rows if row.file
        ]

    def work(self, name):
        (found,) = (each for each in self.marked.works if each.file.endswith(name))
        return found


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("three"), class_list=NAMES, answers="sheet")


@pytest.fixture
def room(three, tmp_path):
    return Room(three, tmp_path)


def test_a_settled_mark_reaches_every_result_and_can_be_undone(room):
    room.hand_in("work.xlsx", change=unsure)
    assert room.mark() == [("Ann Lee", "?")]
    (doubt,) = room.marked.doubts
    assert (doubt.title, doubt.out_of) == ("ReLU", 2) and "ROT13" in doubt.written
    for marks in (3, -1, 1.5):
        with pytest.raises(SheetcnnError, match="from 0 to 2"):
            sheetcnn.settle(doubt, marks)
    sheetcnn.settle(doubt, 2)
    sheetcnn.settle(doubt, 1)
    assert room.mark() == [("Ann Lee", 3)]
    with (room.out / "marks.csv").open(encoding="utf-8-sig") as stream:
        line = next(csv.DictReader(stream))
    assert (line["ReLU"], line["score"]) == ("1", "3") and "you gave 1" in line["mistakes"]
    row, pages = room.marked.rows[0], Pages(doubt.work.record, room.marked.rows)
    assert not row.flags and pages.summary()["tasks"][0] == ["ReLU", [0, 1, 0, 0]]
    slip = pages.slip(row)["tasks"][0]
    assert slip["marks"] == "1 / 2" and "teacher looked" in slip["said"]
    sheetcnn.undo(room.marked.doubts[0])
    assert room.mark() == [("Ann Lee", "?")]


def test_a_mark_follows_the_content_through_a_zip_and_a_remade_pack(room, tmp_path):
    file = room.hand_in("work.xlsx", change=unsure)
    room.mark()
    sheetcnn.settle(room.marked.doubts[0], 2)
    file.rename(room.files / "final.xlsx")
    zipped = shutil.make_archive(tmp_path / "again", "zip", room.files)
    sheetcnn.lesson("relu-pool", room.pack, class_list=["Di Wu", *NAMES], size=16, force=True)
    assert room.mark(zipped) == [("Ann Lee", 4)]
    room.hand_in("final.xlsx", change=lambda book: (unsure(book), book.create_sheet("Notes")))
    assert room.mark() == [("Ann Lee", "?")]


def test_identical_files_of_two_pupils_are_decided_apart(room):
    anns = room.hand_in("work.xlsx", change=unsure)
    bens = shutil.copy(anns, room.files / "Ben Ito.xlsx")
    room.mark()
    assert room.work("Ben Ito.xlsx").doubt and not room.work("work.xlsx").doubt
    sheetcnn.settle(room.marked.doubts[0], 2)
    assert room.mark() == [("Ann Lee", 4), ("Ben Ito", "?")]
    sheetcnn.set_aside(room.work("Ben Ito.xlsx"))
    assert room.mark() == room.mark(anns) == [("Ann Lee", 4)]
    assert room.mark(bens) == [] and "set it aside" in room.marked.notes[0]
    sheetcnn.undo(room.work("Ben Ito.xlsx"))
    assert room.mark() == [("Ann Lee", 4), ("Ben Ito", "?")]


def test_the_original_that_comes_after_its_copy_was_set_aside_counts(room):
    bens = room.hand_in("Ben Ito.xlsx")
    room.mark()
    sheetcnn.set_aside(room.work("Ben Ito.xlsx"))
    shutil.copy(bens, room.files / "work.xlsx")
    assert room.mark() == [("Ann Lee", 4)]
    anns = bens.rename(room.files / "Ann Lee.xlsx")
    assert room.mark(anns) == [("Ann Lee", 4)]
    assert "identical to Ben Ito.xlsx" in room.work("Ann Lee.xlsx").doubt


def test_one_of_two_identical_files_under_one_code_can_be_given_away(room):
    shutil.copy(room.hand_in("a.xlsx"), room.files / "b.xlsx")
    room.mark()
    sheetcnn.assign(room.work("b.xlsx"), "Cy Oh")
    assert room.mark() == [("Ann Lee", 4), ("Cy Oh", 4)]


def test_page_questions_are_judged_on_the_new_owners_numbers(room, three):
    anns, bens = (questions_of(room.pack, each.code) for each in three.pack.variants[:2])
    on_page = {n: x for n, x in right_answers(bens).items() if bens[n].about == "page"}
    file = enter(three.starter(0), room.files / "work.xlsx", entries(anns, on_page))
    ((_, as_anns),), full = room.mark(), sum(bens[number].marks for number in on_page)
    assert as_anns != full
    with pytest.raises(SheetcnnError, match="nobody in the class"):
        sheetcnn.assign(room.work("work.xlsx"), "Zed Zed")
    sheetcnn.assign(room.work("work.xlsx"), "ito ben")
    file.rename(room.files / "renamed.xlsx")
    assert room.mark() == [("Ben Ito", full)]
    assert "gave it to someone else" in room.marked.rows[0].notes[0]


def test_a_question_is_settled_and_a_confirmed_file_is_no_longer_flagged(room, three):
    asked = questions_of(room.pack, three.pack.variants[0].code)
    number = next(n for n, x in asked.items() if x.marks and not (x.boxes[0].options or x.demands))
    typed = {number: ["3 or 4"] * len(asked[number].boxes)}
    enter(three.starter(0), room.files / "Ben Ito.xlsx", entries(asked, typed))
    room.mark()
    (doubt,) = room.marked.doubts
    assert doubt.question == number and "3 or 4" in doubt.written and doubt.key
    sheetcnn.confirm(doubt.work)
    sheetcnn.settle(doubt, doubt.out_of)
    assert room.mark() == [("Ben Ito", doubt.out_of)]
    assert not room.marked.rows[1].flags


def test_setting_the_last_version_aside_brings_back_the_one_before(room):
    room.hand_in("Ann Lee/Lab/Version 1/work.xlsx")
    room.hand_in("Ann Lee/Lab/Version 2/work.xlsx", change=lambda book: book.remove(book["Pool"]))
    assert room.mark() == [("Ann Lee", 2)]
    sheetcnn.set_aside(room.work("Version 2/work.xlsx"))
    assert room.mark() == [("Ann Lee", 4)]


def test_partners_share_a_decision(partners, tmp_path):
    room = Room(partners, tmp_path)
    room.hand_in("work.xlsx", pupil=1, change=unsure)
    room.mark()
    sheetcnn.assign(room.work("work.xlsx"), "Vik")
    assert room.mark() == [("Uma", "?"), ("Vik", "?")]
    (doubt,) = room.marked.doubts
    sheetcnn.settle(doubt, 0)
    assert room.mark() == [("Uma", 2), ("Vik", 2)]


def test_a_catch_up_neither_hides_a_doubt_nor_loses_by_its_settling(room):
    def half_filled(book):
        book["Pool"]["E5"] = None

    room.hand_in("work.xlsx", change=lambda book: unsure(book, "Pool"))
    catch_up = min((room.pack / "teacher").glob("catch-up*.xlsx"))
    room.hand_in("Ann Lee.xlsx", change=half_filled, source=catch_up)
    assert room.mark() == [("Ann Lee", "?")]
    (doubt,) = room.marked.doubts
    assert doubt.work.file == "work.xlsx"
    for marks, score in (0, 3), (2, 4):
        sheetcnn.settle(doubt, marks)
        assert room.mark() == [("Ann Lee", score)]


def test_without_a_class_list_a_renamed_file_keeps_its_mark_and_a_copy_does_not(unlisted, tmp_path):
    room = Room(unlisted, tmp_path)
    file = room.hand_in("Ann.xlsx", change=unsure)
    room.mark()
    sheetcnn.settle(room.marked.doubts[0], 2)
    copy = shutil.copy(file, room.files / "Bo.xlsx")
    assert room.mark() == [("Ann", 4), ("Bo", "?")]
    sheetcnn.assign(room.work("Bo.xlsx"), "Bo Li")
    assert room.mark() == [("Ann", 4), ("Bo Li", "?")]
    copy.unlink()
    file.rename(room.files / "Ann final.xlsx")
    assert room.mark()[0][1] == 4


@pytest.mark.parametrize(
    "data, said",
    [({"format": 2}, "Upgrade"), ({"format": 1, "owners": [], "marks": [{"marks": 1}]}, "damaged")],
)
def test_decisions_that_cannot_be_read_are_refused(room, data, said):
    room.hand_in("work.xlsx")
    (room.pack / "teacher/decisions.json").write_text(json.dumps(data))
    with pytest.raises(SheetcnnError, match=said):
        room.mark()
