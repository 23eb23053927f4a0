"""Returned files are sorted, and each run adds to the results."""

import json
import shutil

import pytest
from click.testing import CliRunner

import sheetcnn
from sheetcnn import SheetcnnError
from sheetcnn.cli import cli


def test_mixed_files_are_sorted_and_blanks_are_not_zeros(marked):
    marked.hand_in("mixed/deep", "3-pairs", 1, pool=None)
    marked.hand_in("mixed", "test", 4, relu="=1", pool="=1")
    shutil.copy(marked.starter("test", 2), marked.folder / "mixed/untouched.xlsx")
    (marked.folder / "mixed" / marked.starter("3-pairs", 3).name).write_bytes(b"PK cut short")
    (marked.folder / "mixed/photo.jpg").write_bytes(b"a photo")
    shutil.make_archive(marked.folder / "mixed", "zip", marked.folder / "mixed")
    result = marked.mark("mixed.zip")

    assert [list(row.values()) for row in marked.table(marked.out / "gradebook.csv")] == [
        ["Pupil One", "0071", "one@school.example", "4", "", "2", "", "6", "12"],
        ["Pupil Two", "0085", "two@school.example", "2", "", "2", "", "4", "12"],
        ["'=Pupil Three", "0093", "", "", "", "", "", "", "12"],
        ["Pupil Four", "0120", "four@school.example", "", "", "", "0", "0", "12"],
    ]
    assert (marked.cell("A9"), marked.cell("B9")) == ("=Pupil Three", "0093")
    assert marked.cell("K8") == "Not started: test."
    assert marked.cell("K9") == (
        "Check by hand: 1-relu-pool. Cannot be marked: 3-pairs. Not handed in: test."
    )
    assert list(result.lessons) == ["3-pairs", "test"]
    (stray,) = marked.table(marked.out / "not-counted.csv")
    assert stray["file"].endswith("mixed.zip/photo.jpg") and stray["file"] in result.not_counted
    assert {p.name for p in (marked.out / "test").iterdir()} == {
        "marks.csv",
        "report.pdf",
        "feedback.pdf",
    }


def test_the_order_and_grouping_of_runs_do_not_matter(course):
    course.hand_in("a", "1-relu-pool", 1, relu="=ABS(Output!{})", pool=None)
    course.hand_in("a", "1-relu-pool", 2, pool=None)
    (catch_up,) = (course.unit / "1-relu-pool/teacher").glob("catch-up-1-*")
    course.hand_in("b/Pupil Two.xlsx", "1-relu-pool", 2, relu=None, source=catch_up)
    again = course.hand_in("b", "test", 4)
    (course.folder / "c").mkdir()
    shutil.copy(again, course.folder / "c/again.xlsx")
    shutil.copy(again, course.folder / "c/Pupil One.xlsx")
    course.mark("a", "b", "c", out=course.folder / "at once")
    for week in ("c", "b", "a"):
        course.mark(week)
        course.mark(week)
        shutil.rmtree(course.folder / week)

    assert course.column("1-relu-pool") == ["0", "4", "", ""]
    assert course.column("test") == ["4", "", "", "4"]
    assert len(course.table(course.out / "test/marks.csv")) == 4
    weekly, at_once = course.contents(), course.contents(course.folder / "at once")
    assert weekly.keys() == at_once.keys()
    assert [
        name for name in weekly if weekly[name] != at_once[name] and name.suffix != ".xlsx"
    ] == []


def test_answers_are_marked_the_same_from_what_is_kept(new_course):
    course = new_course.make(packs={"1-relu-pool": {}}, answers="sheet")

    def answer_everything(book):
        for area in (cell for row in book["Answers"].iter_rows(min_col=3) for cell in row):
            if area.value is None and type(area).__name__ == "Cell":
                area.value = 0

    for place in (1, 2):
        course.hand_in(f"work/{place}", "1-relu-pool", place, change=answer_everything)
        course.mark(f"work/{place}")
    alone = sheetcnn.mark(course.unit / "1-relu-pool", course.folder / "work", course.folder / "m")
    kept = course.table(course.out / "1-relu-pool/marks.csv")
    direct = course.table(course.folder / "m/marks.csv")
    assert [row | {"file": ""} for row in kept] == [row | {"file": ""} for row in direct]
    assert any(result.typed for result in alone.rows[0].questions.values())
    topics = {topic.title for topic in course.mark().gradebook.columns[0].topics}
    assert topics > {x.topic for x in alone.rows[0].questions.values() if x.out_of and not x.doubt}


def test_earlier_files_are_not_marked_again(marked):
    for copy in (marked.out / "kept/files").iterdir():
        copy.write_bytes(b"no longer a workbook")
    marked.hand_in("late", "1-relu-pool", 4)
    marked.mark("late")
    assert marked.column("1-relu-pool") == ["4", "2", "", "4"]


def test_a_better_file_settles_a_doubt_and_can_be_withdrawn(marked):
    marked.hand_in("again/second.xlsx", "1-relu-pool", 3)
    marked.mark("again")
    assert marked.column("1-relu-pool")[2] == "4"
    (copy,) = (marked.out / "kept/files").glob("*second*")
    (marked.out / "kept/withdrawn").mkdir()
    copy.rename(marked.out / "kept/withdrawn" / copy.name)
    marked.mark("again")
    assert marked.column("1-relu-pool")[2] == ""
    assert "second" not in (marked.out / "1-relu-pool/marks.csv").read_text(encoding="utf-8")


def test_a_file_without_its_stamp_is_sorted_by_its_numbers(course):
    for pack, pool in (("test", None), ("1-relu-pool", "=1")):
        to = f"work/{len(pack)}.xlsx"
        course.hand_in(to, pack, 2, pool=pool, change=lambda book: book.remove(book["Check"]))
    course.mark("work")
    shutil.rmtree(course.out / "kept/files")
    course.mark()
    assert course.column("test") == course.column("1-relu-pool") == ["", "2", "", ""]
    assert "/4.xlsx" in (course.out / "test/marks.csv").read_text(encoding="utf-8")


def test_the_unit_and_its_results_may_lie_among_the_returned_files(marked):
    (marked.folder / "class.csv").unlink()
    before = marked.table(marked.out / "gradebook.csv")
    assert marked.mark(".").not_counted == {}
    assert marked.table(marked.out / "gradebook.csv") == before
    assert len(marked.table(marked.out / "1-relu-pool/marks.csv")) == 4


def test_an_earlier_edition_is_scaled(marked):
    marked.make_pack(marked.unit / "1-relu-pool", answers="sheet")
    out_of = marked.mark().gradebook.columns[0].out_of
    assert out_of > 4
    assert marked.column("1-relu-pool") == [f"{out_of}", f"{out_of / 2:g}", "", ""]


def test_a_resit_counts_if_it_is_better(course):
    course.hand_in("test", "test", 2, pool=None)
    course.hand_in("test", "test", 4, pool=None)
    resit = course.make_pack(course.folder / "resit", course.pupils[:0:-2], seed=9)
    course.hand_in("second", resit, 1)
    course.hand_in("second", resit, 2, relu="=1", pool=None)
    waiting = course.mark("test", "second").not_counted
    assert len(waiting) == 2 and all("name the resit's folder" in x for x in waiting.values())

    course.mark("resit")
    shutil.rmtree(resit)
    inside = course.make_pack(course.unit / "last-chance", [("two pupil", "", "")], seed=10)
    course.hand_in("third", inside, 2, pool="=1")
    course.mark("third")
    assert course.column("resit") == ["", "0", "", "4"]
    assert course.column("last-chance") == ["", "2", "", ""]
    assert (course.column("total"), course.column("out_of")) == (["", "2", "", "4"], ["4"] * 4)
    assert not (course.out / "not-counted.csv").exists()


def test_a_resit_never_guesses_between_namesakes(new_course):
    sams = [("Sam Example", "", "")] * 2
    course = new_course.make(sams, {"test": {}})
    course.hand_in("work", course.make_pack(course.unit / "resit", sams[:1], seed=9), 1)
    assert "nobody's" in "".join(course.mark("work").not_counted.values())
    assert course.column("resit") == ["", ""]
    assert course.column("pupil") == ["Sam Example (01)", "Sam Example (02)"]


def test_without_a_class_list_the_numbers_name_the_rows(new_course):
    packs = {"1-a": {"copies": 1, "group_size": 2}, "test": {"seed": 1, "copies": 2}}
    course = new_course.make(packs=packs, class_list=None)
    course.hand_in("work/a", "1-a", 1)
    course.hand_in("work/b", "test", 2, pool=None)
    course.mark("work")
    assert (course.column("pupil"), course.column("total")) == (["01", "02"], ["4", "6"])


def test_a_real_unit_with_its_handouts_and_a_lesson_added_later(new_course, blank_pages):
    course, file = new_course, new_course.folder / "my-unit.toml"

    def make(*lessons):
        file.write_text(f'format = 1\ntitle = "Mine"\nlessons = {list(lessons)}')
        names = ["Pupil One", "Pupil Two"]
        sheetcnn.unit(
            file, course.unit, class_list=names, format="xlsx", answers="paper", force=True
        )

    make("relu-pool")
    (starter,) = (course.unit / "1-relu-pool/handout").glob("02-*/*.xlsx")
    shutil.copytree(starter.parents[1], course.folder / "drive")
    course.hand_in(f"drive/{starter.parent.name}", "1-relu-pool", 2, source=starter)
    assert course.mark("drive").not_counted == {}
    course.type(D7=1)
    make("convolution", "relu-pool")
    course.mark()
    assert (course.column("1-convolution"), course.column("2-relu-pool")) == (["", ""], ["1", "4"])
    assert {path.name for path in course.out.iterdir() if path.is_dir()} == {"2-relu-pool", "kept"}


def test_other_results_are_refused(marked, new_course):
    before = marked.contents()
    other = new_course.make([("Someone Else", "", "")], {"1-relu-pool": {}})
    with pytest.raises(SheetcnnError, match="another class"):
        sheetcnn.mark(other.unit, [], marked.out, force=True)
    assert marked.contents() == before
    results = marked.out / "kept/results.json"
    results.write_text(json.dumps(json.loads(results.read_bytes()) | {"format": 2}))
    with pytest.raises(SheetcnnError, match="Upgrade"):
        marked.mark()
    results.unlink()
    with pytest.raises(SheetcnnError, match=r"gradebook\.xlsx already exists"):
        marked.mark()


def test_the_files_for_course_sites(marked, new_course):
    marked.type(D10="EX")
    marked.mark()
    assert (marked.out / "for-moodle.csv").read_bytes().decode().replace('"', "").split() == [
        "ID",
        "number,1-relu-pool",
        *("0071,4", "0085,2", "0093,-", "0120,-"),
    ]
    lines = (marked.out / "for-canvas.csv").read_bytes().decode().replace('"', "").splitlines()
    assert lines[:3] + lines[-1:] == [
        "Student,ID,SIS User ID,SIS Login ID,Section,1-relu-pool",
        "Points Possible,,,,,4",
        "Pupil One,,0071,one@school.example,,4",
        "Pupil Four,,0120,four@school.example,,EX",
    ]

    export = new_course.folder / "export.csv"
    export.write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        '"One, Pupil",101,0071,pone,A\n"Two, Pupil",115,,ptwo,A\n'
    )
    course = new_course.make(packs={"1-a": {}}, class_list=export)
    course.mark(course.hand_in("work", "1-a", 2))
    last = course.table(course.out / "for-canvas.csv")[-1]
    assert (last["Student"], last["ID"], last["1-a"]) == ("Two, Pupil", "115", "4")


def test_the_command(course):
    def run(*places):
        arguments = ["mark", course.unit, *places, "-o", course.out]
        return CliRunner().invoke(cli, list(map(str, arguments))).output

    course.hand_in("work", "test", 1)
    (course.folder / "work/essay.txt").write_text("Words.")
    said = run(course.folder / "work")
    assert "test: Marked 1 pupil" in said and "essay.txt" in said and "gradebook.xlsx" in said
    assert "1 of 4 lessons and tests" in run()
