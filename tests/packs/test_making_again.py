"""Making a pack again in its folder changes nobody's place, and loses nobody's work."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import sheetcnn
from sheetcnn import SheetcnnError
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.spreadsheet.read.workbook import read_workbook
from tests.helpers import pdfs
from tests.marking.conftest import Classroom

SMALL = """format = 1
title = "Small"
[workbook]
stop_after = "ReLU"
[[section]]
title = "Try it"
[[section.item]]
kind = "task"
block = "ReLU"
new_sheet = true
text = "Make every negative number 0."
"""


@pytest.fixture
def make(tmp_path, blank_pages):
    """Makes the pack, and gives each pupil's code, workbook, partners and numbers."""
    (tmp_path / "small.toml").write_text(SMALL)

    def made(names, **settings):
        sheetcnn.lesson(
            tmp_path / "small.toml", tmp_path / "pack", class_list=names, force=True, **settings
        )
        record = load_pack(tmp_path / "pack")
        return {
            record.pupils[place].name: (
                group.code,
                group.file,
                group.pupils,
                record.edition.numbers[code],
            )
            for code in record.current
            for group in [record.groups[code]]
            for place in group.pupils
            if place in record.listed
        }

    return made


def test_newcomers_leavers_and_corrections_change_nobody_else(make, tmp_path):
    before = make(["Ann A", "Cy C", "Eleve Un", "Zed Z"], seed=5)
    book = (tmp_path / "pack/pupils/02-Cy-C-small.ods").read_bytes()
    after = make(["Ann A", "Bo B", "Cy C", "Un, Élève"])
    assert [after[name] for name in ("Ann A", "Cy C", "Un, Élève")] == list(before.values())[:3]
    assert after["Bo B"][1] == "05-Bo-B-small"
    assert (tmp_path / "pack/pupils/02-Cy-C-small.ods").read_bytes() == book
    assert not list((tmp_path / "pack/pupils").glob("04-*"))
    assert make(["Zed Z"])["Zed Z"] == before["Zed Z"]


def test_partners_stay_together(make):
    before = make(["Ann A", "Cy C", "Di D", "Ed E", "Flo F"], group_size=2)
    after = make(["Ann A", "Bo B", "Cy C", "Ed E", "Flo F", "Gil G"])
    assert all(after[name] == before[name] for name in before.keys() & after.keys())
    assert after["Bo B"][2] == after["Gil G"][2] == (6, 7)


def test_an_id_or_address_follows_a_pupil_through_a_new_name(make, tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("Name,ID,Email\nSam S,1001,a@x.example\nSam S,1002,b@x.example\nDi D,1003,\n")
    make(path)
    path.write_text(
        "Name,ID,Email\nSam S,1002,b@x.example\nDi Other,1003,\nSam S,1004,c@x.example\n"
    )
    make(path)
    record = load_pack(tmp_path / "pack")
    assert record.listed == [2, 3, 4]
    assert (record.pupils[2].id, record.pupils[2].email) == ("1002", "b@x.example")


@pytest.mark.parametrize(
    ("heading", "values"), [("ID", ["101", "102", "103"]), ("Email", ["home@x.example"] * 3)]
)
def test_renumbered_rows_and_a_familys_address_move_nobody(make, tmp_path, heading, values):
    def class_list(names):
        rows = zip(["Name", *names], [heading, *values], strict=False)
        (tmp_path / "list.csv").write_text("".join(f"{name},{value}\n" for name, value in rows))
        return tmp_path / "list.csv"

    before = make(class_list(["Bo Lee", "Cy Lee"]))
    after = make(class_list(["Ann Lee", "Bo Lee", "Cy Lee"]))
    assert {name: after[name] for name in before} == before


def test_a_file_is_marked_by_the_edition_that_it_came_from(tmp_path, blank_pages):
    room = Classroom(tmp_path / "pack", class_list=["Ann A", "Cy C", "Di D"])
    room.hand_in(tmp_path / "in/old.xlsx", 0)
    room.hand_in(tmp_path / "in/left.xlsx", 2)
    (tmp_path / "small.toml").write_text(SMALL.replace("[workbook]", "[workbook]\nsize = 8"))
    settings = {"class_list": ["Ann A", "Cy C"], "format": "xlsx", "force": True}
    made = sheetcnn.lesson(tmp_path / "small.toml", room.folder, **settings)
    shutil.copy(made.files[1], tmp_path / "in/new.xlsx")
    rows = sheetcnn.mark(room.folder, tmp_path / "in", tmp_path / "out").rows
    found = [(row.pupil, row.score, row.out_of, row.flags) for row in rows]
    left = ["This pupil is no longer in the class list."]
    assert found == [("Ann A", 4, 4, []), ("Cy C", 0, 2, []), ("Di D", 4, 4, left)]


def test_rewording_a_lesson_leaves_its_files_markable_by_any_of_its_packs(tmp_path, blank_pages):
    room = Classroom(tmp_path / "pack", class_list=["Ann A"])
    text = sheetcnn.template("lessons", "relu-pool")
    (tmp_path / "mine.toml").write_text(text.replace('\nsay = "', '\nsay = "Smile. '), "utf-8")
    settings = {"class_list": ["Ann A"], "answers": "paper"}
    sheetcnn.lesson(tmp_path / "mine.toml", tmp_path / "other", **settings)
    (row,) = sheetcnn.mark(tmp_path / "other", room.hand_in(tmp_path / "a.xlsx"), tmp_path).rows
    assert (row.pupil, row.score, row.flags) == ("Ann A", 4, [])


def test_marking_needs_no_lesson_and_no_sheet_code(tmp_path):
    work = Classroom(tmp_path / "pack").hand_in(tmp_path / "a.xlsx")
    program = (
        "import sys, sheetcnn; print(sheetcnn.mark(*sys.argv[1:]).rows[0].score, "
        "[m for m in sys.modules if m.startswith(('sheetcnn.lessons', 'sheetcnn.sheets'))])"
    )
    command = [sys.executable, "-c", program, tmp_path / "pack", work, tmp_path]
    assert subprocess.check_output(command, text=True).split() == ["4", "[]"]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("saved", "moved", "ending"),
    [
        ("pupils/01-Ann-A-small.ods", True, "ods"),
        ("pupils/01-Ann-A-small.xlsx", False, "xlsx"),
        ("pupils/worksheet.pdf", False, "ods"),
        ("teacher/solution.ods", False, "ods"),
    ],
)
def test_force_replaces_only_what_it_wrote(make, tmp_path, saved, moved, ending):
    make(["Ann A"])
    if moved:
        shutil.move(tmp_path / "pack/teacher", tmp_path / "mine")
    (tmp_path / "pack" / saved).write_text("an hour's work")
    before = snapshot(tmp_path)
    with pytest.raises(SheetcnnError, match=f"{saved} .* may hold someone's work"):
        make(["Ann A"], format=ending)
    assert snapshot(tmp_path) == before


def test_a_pack_file_cannot_have_other_files_removed(make, tmp_path):
    make(["Ann A"])
    path = tmp_path / "pack/teacher/pack.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"files": {"../small.toml": ""}}))
    with pytest.raises(SheetcnnError, match="damaged"):
        make(["Ann A"])


def test_an_error_names_the_users_folder(make, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(tmp_path), "replace", refuse)
    with pytest.raises(SheetcnnError, match=r"write \S*/pack/pupils/01-Ann-A-small.ods: No space"):
        make(["Ann A"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without warning")
def test_a_run_that_is_told_to_stop_leaves_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "sheetcnn",
        "lesson",
        "--copies",
        "40",
        "-o",
        tmp_path / "pack",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        while not any(tmp_path.glob("*/*/*/*.ods")):
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGTERM)
    assert (run.returncode, list(tmp_path.iterdir())) == (143, [])


def test_accented_names_work_where_the_locale_is_ascii(tmp_path):
    (tmp_path / "list.csv").write_text("Name\nÉlève Un\n", encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    make = "lesson --class list.csv -o pack --force"
    for words in (make, make, "mark pack in"):
        command = [sys.executable, "-m", "sheetcnn", *words.split()]
        subprocess.run(command, cwd=tmp_path, env=ascii_only, check=True, capture_output=True)
        shutil.copytree(tmp_path / "pack/pupils", tmp_path / "in", dirs_exist_ok=True)
    marks = (tmp_path / "marks/marks.csv").read_text(encoding="utf-8")
    assert '"Élève Un","01-Élève-Un-relu-pool.ods",0' in marks


@pytest.mark.parametrize("key", ["", "hold_back = false\n"])
def test_no_detection_lesson_holds_the_formulas_to_be_discovered(key, tmp_path):
    text = sheetcnn.template("lessons", "detection").replace("[workbook]\n", f"[workbook]\n{key}")
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    starter = sheetcnn.lesson(tmp_path / "mine.toml", tmp_path / "pack").files[0]
    sheets = read_workbook(starter, sheets=lambda _: False).sheet_names
    assert "Pairs" in sheets and not {"IoU", "Suppression"} & set(sheets)
    assert "O5/P5" not in pdfs.all_text(tmp_path / "pack/pupils/worksheet.pdf")


def test_a_pack_of_format_2_opens_and_keeps_its_total(tmp_path, blank_pages):
    sheetcnn.lesson(output=tmp_path, copies=1, answers="paper")
    path = tmp_path / "teacher/pack.json"
    data = json.loads(path.read_bytes()) | {"format": 2}
    for edition in data["editions"]:
        del edition["questions"], edition["on_paper"]
    path.write_text(json.dumps(data), encoding="utf-8")
    (row,) = sheetcnn.mark(tmp_path, next(tmp_path.glob("pupils/*.ods")), tmp_path / "out").rows
    assert (row.score, row.out_of) == (0, 4)
