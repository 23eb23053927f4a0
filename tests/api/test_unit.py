"""Making a unit, and making it again."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import sheetcnn
from sheetcnn import SheetcnnError
from sheetcnn.api.classes import make_pack
from sheetcnn.catalogue import find
from sheetcnn.cli import cli
from sheetcnn.lessons.documents import Documents
from sheetcnn.lessons.pack import Position
from sheetcnn.lessons.unit import load_unit
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.paper.fitting import Fit, sides_filled
from sheetcnn.words import words
from tests.helpers import pdfs
from tests.helpers.packs import built_in_lesson

NAMES = ["Ann Lee", "Ben Ito", "Cy Ray"]
LESSON = """
format = 1
title = "{title}"
question = "What is {title}?"
remember = "{title} matters."
{more}
[workbook]
{workbook}
[[section]]
title = "Build"
[[section.item]]
kind = "task"
block = "{block}"
text = "Build it."
"""


def write_unit(folder, lessons=("one", "two"), more='test = "quiz.toml"'):
    picture = {"workbook": 'picture = "apple"', "block": "ReLU", "more": ""}
    for name, settings in {
        "one": picture,
        "two": picture | {"workbook": 'picture = "apple"\nneeds_negatives = true'},
        "extra": picture,
        "quiz": picture,
    }.items():
        (folder / f"{name}.toml").write_text(LESSON.format(title=name.title(), **settings))
    listed = json.dumps([f"{name}.toml" for name in lessons])
    (folder / "unit.toml").write_text(f'format = 1\ntitle = "Mine"\nlessons = {listed}\n{more}')
    return folder / "unit.toml"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    desk = tmp_path_factory.mktemp("unit")
    sheetcnn.unit(write_unit(desk), desk / "autumn", class_list=NAMES, group_size=2)
    return desk


@pytest.fixture
def desk(original, tmp_path, monkeypatch):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def handouts(pack):
    return sorted(path.name for path in Path(pack, "handout").iterdir())


def test_it_has_a_pack_for_each_lesson_and_pupils_sit_the_test_alone(original):
    unit = original / "autumn"
    listed = json.loads((unit / "unit.json").read_text())["packs"]
    assert [(each["folder"], each["is_test"]) for each in listed] == [
        ("1-one", False),
        ("2-two", False),
        ("test", True),
    ]
    assert [len(load_pack(unit / each["folder"]).current) for each in listed] == [2, 2, 3]


def test_pages_say_where_they_are_and_whose(original):
    unit = original / "autumn"
    for path in ("handout/02-Ben-Ito/worksheet.pdf", "teacher/answer-key.pdf", "teacher/board.pdf"):
        first, second = (pdfs.all_text(unit / name / path) for name in ("1-one", "2-two"))
        assert "Lesson1of2" in first and "Lasttime" not in first
        assert "Lesson2of2" in second and "Lasttime:Onematters." in second
    for name in ("1-one", "2-two", "test"):
        assert "No.2BenIto" in pdfs.all_text(unit / name / "handout/02-Ben-Ito/worksheet.pdf")


def test_the_scheme_of_work_counts_the_paper_and_its_resit_command_works(desk):
    text = " ".join(" ".join(pdfs.pages("autumn/scheme-of-work.pdf")).split())
    printed = sum(len(pdfs.pages(path)) for path in Path("autumn").glob("*/pupils/*.pdf"))
    assert re.search(r"The whole unit (\d+) sheets", text)[1] == str(printed // 2)
    assert "2 Ben Ito" in text
    assert all(words(f"app_make.pack.{button}") in text for button in ("mark", "resit", "again"))
    Path("LIST").write_text("Name\nCy Ray\n")
    cli.main(re.search(r"sheetcnn (lesson .*?/resit)", text)[1].split(), standalone_mode=False)
    assert handouts("autumn/resit") == ["03-Cy-Ray"]


def test_numbers_last_through_joiners_leavers_and_a_new_lesson(desk):
    before = {name: load_pack(desk / "autumn" / name) for name in ("2-two", "test")}
    sheetcnn.lesson("two.toml", "autumn/2-two", class_list=[*NAMES, "Di Fox"], force=True)
    assert "Lesson2of2" in pdfs.all_text("autumn/2-two/handout/04-Di-Fox/worksheet.pdf")
    saved = Path("autumn/2-two/handout/02-Ben-Ito/mine.ods")
    saved.write_text("work")
    Path("autumn/2-two/teacher/decisions.json").write_text("decided")
    write_unit(desk, ["one", "extra", "two"])
    sheetcnn.unit("unit.toml", "autumn", class_list=["Ed Poe", "Di Fox", *NAMES[1:]], force=True)
    for name in ("1-one", "2-extra", "3-two", "test"):
        assert handouts(f"autumn/{name}") == ["02-Ben-Ito", "03-Cy-Ray", "04-Di-Fox", "05-Ed-Poe"]
    assert load_pack(desk / "autumn/2-extra").group_size == 2
    assert Path("autumn/3-two/teacher/decisions.json").read_text() == "decided"
    assert [path for path, content in contents("autumn/2-two").items() if content] == [saved]
    for was, name in zip(before.values(), ("3-two", "test"), strict=True):
        now = load_pack(desk / "autumn" / name).edition
        assert (now.id, now.seed) == (was.edition.id, was.edition.seed)
        assert now.numbers.items() >= was.edition.numbers.items()


def test_a_lesson_that_is_taken_out_is_left_alone(desk):
    before = contents("autumn/2-two")
    made = sheetcnn.unit(write_unit(desk, ["one"], ""), "autumn", class_list=NAMES, force=True)
    assert contents("autumn/2-two") == before
    assert sum("no longer part" in note for note in made.notes) == 2


def test_every_partner_of_unnamed_copies_gets_a_test(desk):
    sheetcnn.unit(write_unit(desk, ["one"]), "copies", copies=2, group_size=2)
    assert handouts("copies/1-one") == handouts("copies/test") == ["01", "02", "03", "04"]


@pytest.mark.parametrize("output", ["autumn", "new"])
@pytest.mark.parametrize("steps_left", [0, 6])
def test_a_cancelled_run_changes_nothing(desk, output, steps_left):
    def cancel(done, total):
        if total - done == steps_left:
            raise KeyboardInterrupt

    before = contents(desk)
    with pytest.raises(KeyboardInterrupt):
        sheetcnn.unit("unit.toml", output, class_list=["Zed"], force=True, progress=cancel)
    assert contents(desk) == before


def test_it_is_never_written_over_something_else(desk):
    Path("autumn/test/pupils/01-Ann-Lee-quiz.ods").write_text("work")
    shutil.copytree("autumn/test", "other/test")
    before = contents(desk)
    for make, name, output, force, cause in [
        (sheetcnn.unit, "unit.toml", "autumn", False, "already holds a unit"),
        (sheetcnn.unit, "unit.toml", "autumn", True, "someone's work"),
        (sheetcnn.unit, "unit.toml", "autumn/test", True, "one lesson's pack"),
        (sheetcnn.unit, "unit.toml", "other", True, "not this unit's"),
        (sheetcnn.unit, "one.toml", "new", True, "sheetcnn lesson"),
        (sheetcnn.lesson, "one.toml", "autumn", True, "holds a unit"),
    ]:
        with pytest.raises(SheetcnnError, match=cause):
            make(name, output, force=force)
    assert contents(desk) == before


def test_a_picture_goes_to_the_lessons_that_it_suits(desk):
    Path("step.csv").write_text("0,0,0,0,0,0,9,9,9,9,9,9\n" * 12)  # it has no negative edge
    unit = write_unit(desk, ["one", "two", "extra"], 'fixed_pictures = ["extra.toml"]')
    went, kept = sheetcnn.unit(unit, "own", picture="step.csv").notes
    assert went == "--picture went to 1-one only."
    assert kept.startswith("2-two keeps its own picture. This picture would defeat")
    one, two, extra = (load_pack(x).edition.numbers for x in sorted(Path("own").glob("[123]-*")))
    assert one != two == extra
    with pytest.raises(SheetcnnError, match=r"no file named gone\.png"):
        sheetcnn.unit(unit, "none", picture="gone.png")


@pytest.mark.parametrize(
    ("lessons", "more", "cause"),
    [
        ([], "", "lessons is"),
        (["one", "gone"], "", r"lessons names gone\.toml"),
        (["one", "one"], "", "lessons names one a second time"),
        (["one"], 'test = "one.toml"', "test names one a second time"),
        (["one"], "test = 3", "test is 3"),
        (["one"], 'aim = ["x"]', "aim is unknown. Did you mean aims"),
        (["one"], 'fixed_pictures = ["two"]', "fixed_pictures names two"),
    ],
)
def test_a_mistake_is_refused_by_its_key(tmp_path, lessons, more, cause):
    with pytest.raises(SheetcnnError, match=rf"unit\.toml, {cause}"):
        sheetcnn.unit(write_unit(tmp_path, lessons, more), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_built_in_units_name_lessons_that_exist():
    assert sheetcnn.built_ins("units").keys() == {"school", "university"}
    assert load_unit("school").lessons[1].folder == "2-convolution"
    assert find("lessons", "detection") in [each.path for each in load_unit("university").lessons]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_recalling_the_last_lesson_moves_nothing_down_the_page(paper):
    lesson, ends = built_in_lesson("convolution"), []
    longest = "Every cell offers a box; suppression keeps one for each object."
    for position in (None, Position("Unit", 2, 6, longest)):
        documents = Documents(make_pack(lesson, 0, position=position))
        copy = documents.papers[0].worksheet
        copy = replace(copy, parts=[], closing=None)
        ends.append(sides_filled(documents.common, copy, Fit(10.5), paper))
    assert ends[1] == pytest.approx(ends[0], abs=0.0005)
