"""A mark belongs to whoever handed the file in. The course sites' downloads are imitations."""

import shutil
from zipfile import ZipFile

import pytest

import sheetcnn
from tests.helpers import pdfs
from tests.marking.conftest import Classroom

LIST = """Name,ID,Email
Pupil One,101,one@school.example
Pupil Two,S1042,p.two@school.example
Élève Un,103,un@school.example
Max,104,m4@school.example
Jo Müller,105,jm1@school.example
Jo Müller,106,jm2@school.example
李明,107,li@school.example
"""
ONE, TWO, UN = "Pupil One", "Pupil Two", "Élève Un"
ATTEMPT = "Lab_1_{}_attempt_2026-01-0{}-09-00-00"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    folder = tmp_path_factory.mktemp("school")
    (folder / "list.csv").write_text(LIST, encoding="utf-8")
    return Classroom(folder / "pack", class_list=folder / "list.csv")


def half_done(book):
    del book["Pool"]


def marked(classroom, tmp_path, *places):
    rows = sheetcnn.mark(classroom.folder, places or tmp_path / "in", tmp_path / "out").rows
    return [row for row in rows if row.file]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("Pupil Two_12_assignsubmission_file_/01-Pupil-One-relu-pool.xlsx", TWO),
        ("Two, Pupil_12_assignsubmission_file/work/Eleve Un.xlsx", TWO),
        ("10A-Pupil Two_12_assignsubmission_file_work.xlsx", TWO),
        ("Max_12_assignsubmission_file/work.xlsx", "Max"),
        ("twopupil_LATE_999_556_01-Pupil-One-relu-pool.xlsx", TWO),
        ("twopupil_103_556_work.xlsx", TWO),  # Canvas's IDs are not the list's
        ("Pupil Middle Two_12_assignsubmission_file/work.xlsx", TWO),
        ("Pupil Two/Lab/Version 1/uneleve_103_556_work.xlsx", TWO),
        ("Lab/Version 1/Pupil Two_12_assignsubmission_file/work.xlsx", TWO),
        ("homework_3_2026_Pupil Two.xlsx", TWO),
        ("nickname_103_556_Pupil Two.xlsx", UN),
        (ATTEMPT.format("p.two", 1) + "_01-Pupil-One-relu-pool.xlsx", TWO),
        ("Pupil Two/Lab/Version 1/Eleve Un.xlsx", TWO),
        ("10 A/Pupil Two/Version 1/work.xlsx", TWO),
        ("Student Work/Working files/Pupil Two/Lab/work.xlsx", TWO),
        ("01-Pupil-One-relu-pool - Pupil Two.xlsx", TWO),
        ("Eleve Un/Pupil Two - convolution.xlsx", TWO),
        ("Eleve Un/Pupil Two.xlsx", UN),
        ("un_eleve/final/work.xlsx", UN),
        ("PupilTwoFinal (2).xlsx", TWO),
        ("02-Pupil-Two-relu-pool.xlsx", TWO),
        ("homework s1042.xlsx", TWO),
        ("103.xlsx", UN),
        ("un@school.example.xlsx", UN),
        ("Max.xlsx", "Max"),
        ("max relu-pool (1).xlsx", "Max"),
        ("李明作业.xlsx", "李明"),
    ],
)
def test_work_in_another_pupils_starter_counts_for_whoever_handed_it_in(
    school, tmp_path, path, owner
):
    school.hand_in(tmp_path / "in" / path)
    (row,) = marked(school, tmp_path)
    assert (row.pupil, row.score) == (owner, 4)
    assert "the code inside names Pupil One" in row.flags[0]
    assert "codeinsidenamesPupilOne" in pdfs.all_text(tmp_path / "out/report.pdf")
    assert "code inside names Pupil One" in (tmp_path / "out/marks.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "path",
    [
        "max pool.xlsx",
        "max - pool.xlsx",
        "Pupil.xlsx",
        "lesson 103.xlsx",
        "relu_01_02_final.xlsx",
        "relu_103_2026_final.xlsx",
        "saved_20260131_143000_work.xlsx",
        "S104 (2).xlsx",
        "01-Pupil-One-relu-pool (3).xlsx",
        "One Pupil/Version 2/work.xlsx",
        "Pupil Middle One_12_assignsubmission_file/work.xlsx",
        "onepupilmiddle_999_556_work.xlsx",
        "Participant_12_assignsubmission_file/work.xlsx",
        "Group B_3_assignsubmission_file/work.xlsx",
        "anon_x1Y2z_556_work.xlsx",
        ATTEMPT.format("unknown", 1) + "_work.xlsx",
    ],
)
def test_a_name_that_is_nobody_elses_leaves_it_to_the_code(school, tmp_path, path):
    school.hand_in(tmp_path / "in" / path)
    assert [(row.pupil, row.flags) for row in marked(school, tmp_path)] == [(ONE, [])]


def test_a_name_that_fits_two_pupils_names_nobody(school, tmp_path):
    school.hand_in(tmp_path / "in/Jo Mueller.xlsx", 5)
    school.hand_in(tmp_path / "in/Muller Jo_12_assignsubmission_file/a.xlsx", 0)
    other, namesake = marked(school, tmp_path)
    assert (namesake.code, namesake.flags) == (school.pack.variants[5].code, [])
    assert other.pupil == ONE and "Jo Müller" in other.flags[0]


def test_a_folder_of_several_pupils_work_names_nobody(school, tmp_path):
    for pupil in (0, 2):
        school.hand_in(tmp_path / f"Pupil Two/{pupil}.xlsx", pupil)
    rows = marked(school, tmp_path, tmp_path / "Pupil Two")
    assert [(row.pupil, row.flags) for row in rows] == [(ONE, []), (UN, [])]


def test_swapped_starters_give_each_their_own_mark(school, tmp_path):
    first = school.hand_in(tmp_path / "Pupil One_1_assignsubmission_file/a.xlsx", 1)
    second = school.hand_in(tmp_path / "Pupil Two_2_assignsubmission_file/a.xlsx", 0, half_done)
    rows = marked(school, tmp_path, first, second.parent)
    assert [(row.pupil, row.score, len(row.flags)) for row in rows] == [(ONE, 4, 1), (TWO, 2, 1)]


def test_an_uploader_who_is_not_in_the_list_takes_nobodys_row(school, tmp_path):
    school.hand_in(tmp_path / "in/Pupil Nine_12_assignsubmission_file/a.xlsx")
    (row,) = marked(school, tmp_path)
    assert row.pupil == "Pupil Nine" and "not in the list" in row.flags[0]


def test_the_uploaders_partner_gets_the_mark_too(partners, tmp_path):
    partners.hand_in(tmp_path / "in/Vik_12_assignsubmission_file/a.xlsx", 1)
    assert [row.pupil for row in marked(partners, tmp_path)] == ["Uma", "Vik"]


@pytest.mark.parametrize(
    ("name", "owner"),
    [("onepupil_LATE_1_556_catch-up-1-ReLU-done", ONE), ("x_103_556_a", UN), ("Eleve Un", UN)],
)
def test_a_catch_up_workbook_is_matched_by_its_name(school, tmp_path, name, owner):
    source = school.folder / "teacher/catch-up-1-ReLU-done.xlsx"
    school.hand_in(tmp_path / f"in/{name}.xlsx", source=source)
    assert [(row.pupil, row.score) for row in marked(school, tmp_path)] == [(owner, 2)]


def test_the_last_version_in_teams_counts_for_each_name(unlisted, tmp_path):
    for path, change in {
        "Submitted files/Ada B/Lab/Version 2": None,
        "Submitted files/Ada B/Lab/Version 10": half_done,
        "Working files/Ada B/Lab": None,
        "Cy D/Lab/Version 1": None,
    }.items():
        unlisted.hand_in(tmp_path / "in" / path / "convolution.xlsx", change=change)
    rows = marked(unlisted, tmp_path, shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in"))
    assert {row.pupil: (row.score, row.flags) for row in rows} == {
        "Ada B": (2, []),
        "Cy D": (4, []),
    }
    assert len(rows) == 2


@pytest.mark.parametrize("classroom", ["school", "unlisted"])
def test_blackboards_receipts_give_the_name_and_are_not_listed(classroom, request, tmp_path):
    classroom = request.getfixturevalue(classroom)
    for day, change in ((1, None), (2, half_done)):
        start = ATTEMPT.format("u77", day)
        classroom.hand_in(tmp_path / f"in/{start}_work.xlsx", change=change)
        (tmp_path / f"in/{start}.txt").write_text("Name: Pupil Two (u77)\r\nAssignment: Lab_1\r\n")
    assert [(row.pupil, row.score) for row in marked(classroom, tmp_path)] == [(TWO, 2)]


def test_a_workbook_named_zip_is_marked_and_an_unpacked_one_is_listed_once(school, tmp_path):
    work = school.hand_in(tmp_path / "in/work.xlsx.zip")
    with ZipFile(tmp_path / "in/all.zip", "w") as archive:
        archive.write(school.hand_in(tmp_path / "other.xlsx", 1), "mine.zip")
    shutil.unpack_archive(work, tmp_path / "in/Eleve Un.xlsx")
    rows = marked(school, tmp_path)
    assert [(row.pupil, row.score) for row in rows] == [(ONE, 4), (TWO, 4), (UN, None)]
    assert "unpacked" in rows[2].flags[0]


@pytest.mark.parametrize("classroom", ["school", "unlisted"])
def test_a_worksheet_is_listed_only_if_its_pupil_handed_in_nothing_else(
    classroom, request, tmp_path
):
    classroom = request.getfixturevalue(classroom)
    classroom.hand_in(tmp_path / "in/Pupil One_1_assignsubmission_file/a.xlsx")
    for folder in ("Pupil One_1_assignsubmission_file", "Pupil Two", "."):
        (tmp_path / "in" / folder).mkdir(exist_ok=True)
        shutil.copy(classroom.folder / "pupils/worksheet.pdf", tmp_path / "in" / folder)
    rows = marked(classroom, tmp_path)
    assert [(row.pupil, row.score) for row in rows] == [(ONE, 4), (TWO, None)]
    assert "a PDF" in rows[1].flags[0]


def test_a_teachers_own_version_folders_lose_nobodys_work(school, unlisted, tmp_path):
    for pupil, path in enumerate(["Version 1/a", "Version 1/b", "Version 1/c", "Version 2/d"]):
        school.hand_in(tmp_path / f"listed/in/{path}.xlsx", pupil)
        unlisted.hand_in(tmp_path / f"unlisted/in/{path}.xlsx")
    rows = marked(school, tmp_path / "listed")
    assert [(row.pupil, row.flags) for row in rows] == [(n, []) for n in (ONE, TWO, UN, "Max")]
    assert [row.pupil for row in marked(unlisted, tmp_path / "unlisted")] == list("abcd")


def test_a_copys_number_is_no_id_and_part_of_a_name_is_no_other_pupil(tmp_path):
    (tmp_path / "list.csv").write_text("Name,ID\nJo Lee,1\nAnn Lee,2\nCy D,3\n")
    room = Classroom(tmp_path / "pack", class_list=tmp_path / "list.csv")
    for path in ("relu-pool (2)", "01-Jo-Lee-relu-pool-3", "Jo Ann Lee_1_assignsubmission_file/a"):
        room.hand_in(tmp_path / f"in/{path}.xlsx")
    assert [row.pupil for row in marked(room, tmp_path)] == ["Jo Lee"] * 3


def test_a_folder_names_its_pupil_whatever_else_they_handed_in(unlisted, tmp_path):
    unlisted.hand_in(tmp_path / "in/Ada B/convolution.xlsx")
    for path in ("Ada B/worksheet", "Cy D worksheet", "Di_1_assignsubmission_file_report"):
        shutil.copy(unlisted.folder / "pupils/worksheet.pdf", tmp_path / f"in/{path}.pdf")
    (tmp_path / "in/Ed_2_assignsubmission_file").mkdir()
    (tmp_path / "in/Ed_2_assignsubmission_file/report.pdf").write_bytes(b"%PDF")
    rows = marked(unlisted, tmp_path)
    scores = {"Ada B": 4, "Cy D worksheet": None, "Di": None, "Ed": None}
    assert sorted((row.pupil, row.score) for row in rows) == list(scores.items())
