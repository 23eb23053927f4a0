import csv
import zipfile

import openpyxl
import pytest

import sheetcnn
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.spreadsheet.read.workbook import read_workbook
from tests.helpers import pdfs
from tests.helpers.answers import box_cells, enter, entries, questions_of, right_answers
from tests.helpers.applications import work_in_calc
from tests.helpers.packs import blank_pages

LESSON = """
format = 1
title = "Questions"
answers = true
[workbook]
picture = "apple"

[[section]]
title = "By hand"
[[section.item]]
kind = "chain"
steps = ["relu", "max"]
text = "ReLU, then pool."
marking = { marks = 4 }
[[section.item]]
kind = "calculate"
text = "A photo is {w} by {h}."
draw = { w = [201, 203, 207, 211, 213, 217], h = [101, 103, 107, 109, 113] }
marking = { marks = 2, hint = "Draw it." }
step = [
  { label = "Pixels", name = "n", formula = "{w}*{h}", wrong = { "{w}+{h}" = "That adds." } },
  { label = "Numbers", formula = "3*{n}" },
]
[[section.item]]
kind = "design"
text = "Design a kernel for level edges."
answer = "-1 -1; 1 1"
try = [
  { case = "a plain patch", on = "5 5; 5 5", gives = "zero" },
  { case = "a level edge", on = "0 0; 9 9", gives = "not zero" },
]
[[section.item]]
kind = "choice"
text = "What does ReLU keep?"
right = "Positive numbers"
wrong = ["Negative numbers", "Corners", "Nothing"]
[[section.item]]
kind = "question"
text = "Why?"
answer = "Because."

[[section]]
title = "On the laptop"
[[section.item]]
kind = "predict"
text = "What becomes of the negatives?"
answer = "They turn white."
right = "White"
wrong = ["Green"]
[[section.item]]
kind = "task"
block = "ReLU"
text = "Build it."
[[section.item]]
kind = "task"
block = "Pool"
text = "Build it."
[[section.item]]
kind = "read-off"
text = "Add up Output."
ask = { Sum = "{Output.sum}", Largest = "{Pool.max}" }
[[section.item]]
kind = "table"
text = "Work these out."
rows = [
  ["Half", "?0.5"], ["Again", "?0.5"], ["Third time", "?0.5"],
  ["Pixels", "?150,528"], ["Below zero", "?−3"], ["Three quarters", "?0.75"], ["Maths", "?$$x$$"],
]
marking = { marks = 6 }

[[section]]
title = "At home"
homework = true
[[section.item]]
kind = "relu"
text = "Again."
"""
NAMES = ["Pupil One", "Pupil Two"]
MARKS = {"1": 4, "2": 2, "3": 1, "4": 1, "6": 0, "9": 1, "10": 6}


def make(folder, **options):
    (folder / "questions.toml").write_text(LESSON, encoding="utf-8")
    options = {"format": "xlsx", "class_list": NAMES} | options
    with blank_pages():
        sheetcnn.lesson(folder / "questions.toml", folder / "pack", **options)
    return folder / "pack"


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return make(tmp_path_factory.mktemp("answers"))


def own(pack, position=0):
    """A pupil's starter and questions."""
    starter = sorted((pack / "pupils").glob("0*"))[position]
    return starter, questions_of(pack, load_pack(pack).current[position])


def marked(pack, folder):
    rows = sheetcnn.mark(pack, folder / "in", folder / "marks", force=True).rows
    return next(row for row in rows if row.pupil == NAMES[0])


def marks_of(row):
    return {n: "?" if each.doubt else each.marks for n, each in row.questions.items()}


def answered(pack, folder, **changes):
    starter, questions = own(pack)
    answers = right_answers(questions) | {key[1:]: value for key, value in changes.items()}
    enter(starter, folder / "in" / starter.name, entries(questions, answers))
    return marked(pack, folder)


def test_right_answers_earn_every_mark_and_have_their_columns(pack, tmp_path):
    row = answered(pack, tmp_path)
    assert marks_of(row) == MARKS and (row.score, row.out_of, row.flags) == (15, 19, [])
    with (tmp_path / "marks/marks.csv").open(encoding="utf-8-sig") as file:
        head, line, _ = csv.reader(file)
    assert head[5:] == [
        *("ReLU", "Pool", "formulas", "answers"),
        *("Q1", "Q2", "Q3", "Q4", "Q6 prediction", "Q9", "Q10"),
    ]
    assert line[5:] == ["0", "0", "0", "15", "4", "2", "1", "1", "White", "1", "6"]


def test_a_wrong_prediction_is_recorded_and_costs_nothing(pack, tmp_path):
    row = answered(pack, tmp_path, q6=["green"])
    assert (row.score, row.questions["6"].typed, row.questions["6"].is_right) == (
        15,
        "Green",
        False,
    )


def test_a_slip_is_followed_through_and_named(pack, tmp_path):
    question = own(pack)[1]["2"]
    (added,) = question.boxes[0].mistakes
    result = answered(pack, tmp_path, q2=[int(added), 3 * int(added)]).questions["2"]
    assert result.marks == 1 and f"You typed {added}. That adds." in result.said
    assert answered(pack, tmp_path, q2=[int(added), 5]).questions["2"].marks == 0
    assert answered(pack, tmp_path, q2=[0, 0]).questions["2"].marks == 0


def test_pooling_follows_from_a_wrong_relu(pack, tmp_path):
    grid = [int(box.right) for box in own(pack)[1]["1"].boxes]
    grid[14] = 50  # the last cell of ReLU, whose first is done
    assert answered(pack, tmp_path, q1=grid).questions["1"].said.count("more") == 0
    grid[-1] = 50
    result = answered(pack, tmp_path, q1=grid).questions["1"]
    assert result.marks == 3 and "follows rightly" in result.said


@pytest.mark.parametrize(
    ("kernel", "marks", "said"),
    [
        ([2, 0, -1, -1], 1, "Right"),
        ([None, 3, None, -3], 1, "Right"),
        ([0, 0, 0, 0], 0, "For a level edge that gives 0"),
        ([1, 1, 1, 1], 0, "You typed 1 1; 1 1. For a plain patch that gives 20"),
    ],
)
def test_a_design_is_judged_by_what_it_does(pack, tmp_path, kernel, marks, said):
    result = answered(pack, tmp_path, q3=kernel).questions["3"]
    assert result.marks == marks and said in result.said


def test_a_neighbours_answers_earn_little_whoever_else_is_marked(pack, tmp_path):
    theirs = right_answers(own(pack, 1)[1])
    alone = answered(pack, tmp_path, q1=theirs["1"], q2=theirs["2"], q9=theirs["9"])
    assert alone.questions["1"].marks < 3 and alone.questions["2"].marks < 2 and not alone.doubts
    starter, questions = own(pack, 1)
    enter(starter, tmp_path / "in" / starter.name, entries(questions, theirs))
    assert marks_of(marked(pack, tmp_path)) == marks_of(alone)


def test_in_a_swapped_file_the_page_is_the_owners_and_the_workbook_the_files(pack, tmp_path):
    (_, mine), (starter, theirs) = own(pack), own(pack, 1)
    path = tmp_path / "in/Pupil One.xlsx"
    honest = right_answers(mine) | {"9": right_answers(theirs)["9"]}
    enter(starter, path, entries(theirs, honest))
    assert marks_of(marked(pack, tmp_path)) == MARKS
    enter(starter, path, entries(theirs, right_answers(theirs) | {"9": right_answers(mine)["9"]}))
    assert marks_of(marked(pack, tmp_path)) == MARKS | {"1": "?", "2": "?", "9": "?"}


def test_a_catch_up_is_empty_and_combines_with_the_first_file(pack, tmp_path):
    (starter, mine), standard = own(pack), questions_of(pack, "standard")
    catch_up = next((pack / "teacher").glob("catch-up-1*"))
    sheet = openpyxl.load_workbook(catch_up)["Answers"]
    assert not any(sheet[at].value for each in box_cells(standard, True).values() for at in each)
    assert sheet["B" + box_cells(standard, True)["2"][0][1:]].value.startswith("A photo is … by …")

    right = right_answers(mine)
    enter(starter, tmp_path / "in" / starter.name, entries(mine, {"1": right["1"]}))
    later = {"2": right["2"], "9": right_answers(standard)["9"]}
    code = ("D5", load_pack(pack).current[0].lower())
    enter(catch_up, tmp_path / "in" / catch_up.name, [code, *entries(standard, later, True)])
    rows = sheetcnn.mark(pack, tmp_path / "in", tmp_path / "marks").rows
    assert [(row.pupil, row.score) for row in rows] == [(NAMES[0], 7), (NAMES[1], None)]


def test_the_solution_is_filled_in_but_earns_nothing(pack, tmp_path):
    standard, solution = questions_of(pack, "standard"), pack / "teacher/solution.xlsx"
    sheet = openpyxl.load_workbook(solution)["Answers"]
    assert [sheet[at].value for at in box_cells(standard)["10"]][2:5] == [0.5, 150528, -3]
    (row,) = (row for row in sheetcnn.mark(pack, solution, tmp_path).rows if row.file)
    assert (row.score, row.out_of) == (0, 19)


def test_a_starter_holds_no_key_and_lists_options_in_its_own_order(pack, tmp_path):
    starter, questions = own(pack)
    with zipfile.ZipFile(starter) as archive:
        xml = "".join(archive.read(name).decode() for name in archive.namelist())
    for secret in [box.right for box in questions["2"].boxes] + ["150,528", "That adds"]:
        assert secret not in xml and secret.replace(",", "") not in xml
    record = load_pack(make(tmp_path, class_list=None, copies=8))
    assert len({each[3].boxes[0].right for each in record.edition.questions.values()}) > 2


def test_moved_rows_are_followed_or_flagged(pack, tmp_path):
    answered(pack, tmp_path)
    (path,) = (tmp_path / "in").iterdir()
    book = openpyxl.load_workbook(path)
    book["Answers"].merged_cells.ranges = set()
    book["Answers"].insert_rows(7)  # within the first question
    book["Answers"].title = "Mine"
    book.save(path)
    assert marks_of(marked(pack, tmp_path)) == MARKS | {"1": "?"}


def changed(pack, folder, change):
    answered(pack, folder, q2=[1, 2])
    (path,) = (folder / "in").iterdir()
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)
    return marked(pack, folder)


def test_a_new_column_is_flagged_and_a_cleared_end_mark_loses_nothing(pack, tmp_path):
    def add_column(book):
        book["Answers"].merged_cells.ranges = set()
        book["Answers"].insert_cols(4)

    def clear_end_mark(book):
        next(cell for cell in book["Answers"]["A"] if cell.value == "·").value = None

    assert marks_of(changed(pack, tmp_path, add_column))["4"] == "?"
    assert marks_of(changed(pack, tmp_path, clear_end_mark)) == MARKS | {"2": 0}


def test_of_two_copies_of_the_sheet_the_fuller_is_marked(pack, tmp_path):
    def work_on_a_copy(book):
        book.copy_worksheet(book["Answers"])
        for cells in box_cells(own(pack)[1]).values():
            book["Answers"][cells[0]] = None

    row = changed(pack, tmp_path, work_on_a_copy)
    assert marks_of(row) == MARKS | {"2": 0} and "the copy was marked" in row.flags[0]
    assert not changed(pack, tmp_path, lambda book: book.copy_worksheet(book["Answers"])).flags


def test_a_copy_of_the_sheet_is_marked_even_if_it_is_called_check(pack, tmp_path):
    def work_on_a_copy(book):
        del book["Check"]
        book.copy_worksheet(book["Answers"]).title = "Check"
        for cells in box_cells(own(pack)[1]).values():
            book["Answers"][cells[0]] = None

    assert marks_of(changed(pack, tmp_path, work_on_a_copy)) == MARKS | {"2": 0}


def test_what_calc_completed_from_the_same_column_is_not_marked_wrong(pack, tmp_path):
    """With real keys, b became an earlier question's option, and −3 an earlier −31."""
    letter = right_answers(own(pack)[1])["4"][0][0]
    earlier = [f"{letter}) White"]
    assert marks_of(answered(pack, tmp_path, q4=earlier, q6=earlier))["4"] == 1
    table = [0.5, 0.5, 0.5, 150528, "−31", 0.75]
    assert marks_of(answered(pack, tmp_path, q10=table))["10"] == 5
    row = answered(pack, tmp_path, q2=["−31", 1], q10=table)
    assert marks_of(row)["10"] == "?" and "completed “−3” to “−31”" in row.doubts[0]


def test_no_text_among_the_boxes_starts_as_an_answer_could(pack):
    """Calc would complete a typed 1 to a worked example's 16, and p to Pupil One."""
    sheet = openpyxl.load_workbook(own(pack)[0])["Answers"]
    texts = [x.value for row in sheet["D1:K60"] for x in row if isinstance(x.value, str)]
    assert len(texts) > 1 and all(text[0].isspace() for text in texts)


def test_a_percentage_is_known_as_one_in_both_formats(pack, tmp_path):
    paths = [tmp_path / "work.ods", tmp_path / "work.xlsx"]
    steps = [["type", "Input", "A20", "75%"], ["type", "Input", "B20", "0.75"]]
    work_in_calc([(own(pack)[0], steps + [["save", path] for path in paths])])
    for path in paths:
        found = [read_workbook(path)["Input"].cells[19, column] for column in (0, 1)]
        assert [(x.value, x.percent) for x in found] == [(0.75, True), (0.75, False)]


def test_a_catch_up_does_not_hide_a_doubt_that_could_earn_more(pack, tmp_path):
    (starter, mine), standard = own(pack), questions_of(pack, "standard")
    pixels, numbers = right_answers(mine)["2"]
    unclear = {"2": [f"{pixels} or so", f"{numbers} or so"]}
    enter(starter, tmp_path / "in" / starter.name, entries(mine, unclear))
    catch_up = next((pack / "teacher").glob("catch-up-1*"))
    enter(catch_up, tmp_path / "in/Pupil One.xlsx", entries(standard, {"2": [pixels, ""]}, True))
    assert marks_of(marked(pack, tmp_path))["2"] == "?"


def test_answers_on_paper_leave_the_sheet_out_and_handed_out_files_keep_their_total(tmp_path):
    pack = make(tmp_path)
    assert answered(pack, tmp_path).out_of == 19
    make(tmp_path, answers="paper", force=True)
    assert "Answers" not in openpyxl.load_workbook(next((pack / "pupils").glob("01*"))).sheetnames
    rows = sheetcnn.mark(pack, tmp_path / "in", tmp_path / "again").rows
    assert [(row.score, row.out_of) for row in rows] == [(15, 19), (None, 4)]


@pytest.mark.parametrize("ending", ["ods", "xlsx"])
def test_answers_typed_into_calc(ending, tmp_path):
    pack = make(tmp_path, format=ending)
    starter, questions = own(pack)
    answers = right_answers(questions)
    answers["4"] = [answers["4"][0][0].lower() + ")"]
    answers["10"] = ["0,5", "1/2", "=1/2", "150,528", " −3", "3/4"]
    typed = [["type", "Answers", *each] for each in entries(questions, answers)]
    state = ["values", "Check", "B7"]
    steps = [
        state,
        *typed[:-1],
        state,
        typed[-1],
        state,
        ["save", str(tmp_path / "in" / starter.name)],
    ]
    (tmp_path / "in").mkdir()
    (seen,) = work_in_calc([(starter, steps)])
    assert [each[0][0] for each in seen if each] == [
        "Still empty on Answers: 1 2 3 4 6 9 10",
        "Still empty on Answers: 10",
        "Nothing is empty on Answers. Save your work.",
    ]
    assert marks_of(marked(pack, tmp_path)) == MARKS


def test_the_report_counts_wrong_answers_and_a_slip_explains_them(pack, tmp_path):
    for position in (0, 1):
        starter, questions = own(pack, position)
        (added,) = questions["2"].boxes[0].mistakes
        answers = {"2": [added, None], "3": [1, 1, -1, -1], "4": ["corners"]}
        enter(starter, tmp_path / "in" / starter.name, entries(questions, answers))
    sheetcnn.mark(pack, tmp_path / "in", tmp_path)
    report, slips = (pdfs.all_text(tmp_path / name) for name in ("report.pdf", "feedback.pdf"))
    assert all(each in report for each in ("Thatadds.(2)", "Corners(2)", "100%(2of2)", "0%(0of2)"))
    assert "Theirslipssay:Drawit." in report
    assert f"Pixels:Youtyped{added}.Thatadds." in slips and "Drawit." in slips
    assert questions["2"].boxes[0].right not in slips
