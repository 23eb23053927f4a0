import pytest

from sheetcnn.api.classes import make_pack
from sheetcnn.marking.answers import judge
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.packs.questions import Box, Line, Question, key_number
from sheetcnn.spreadsheet.read.cells import ErrorValue, ReadCell, days
from tests.helpers.packs import built_in_lesson

LETTERED = [
    [f"{a}) {text}", text, a] for a, text in zip("ABC", ["A blur", "An edge", "3"], strict=True)
]
TRUE_FALSE = [["True", "T"], ["False", "F"]]


def date(iso):
    return ReadCell(days(iso), date=True)


def percent(share):
    return ReadCell(share, percent=True)


def mark(box, typed):
    cell = typed if isinstance(typed, ReadCell) else ReadCell(typed)
    result = judge(Question("1", "", "", [Line("", [box])], 1), Entered([cell], [None]))
    return "?" if result.doubt else result.marks


@pytest.mark.parametrize(
    ("right", "earn", "lose", "doubts"),
    [
        (
            "0.5",
            [
                0.5,
                "0,5",
                " .5 ",
                "1/2",
                "½",
                "50%",
                "0.50",
                "+0.5",
                "x = 0.5",
                date("2027-01-02"),
                date("2027-02-01"),
            ],
            [
                5.0,
                0.54,
                0.0,
                1.0,
                "-0,5",
                "2/1",
                date("2027-01-03"),
                "no idea",
                ErrorValue("#NAME?"),
                True,
            ],
            ["0.5 or 2", "0..5"],
        ),
        ("2", [2.0, "2.", "two", "4/2", "２"], [2.1, 2000.0, 20.0], [date("2027-01-02")]),
        (
            "0.25",
            ["slope = 0.25", "x = 1/4 = 0.25"],
            ["z = 0"],
            ["0.25 at z = 0", "x1 = 5, x2 = 0"],
        ),
        ("9", ["9×9", "9x9", "3 rows x 3 = 9"], [81.0, ReadCell(81.0, "9*9")], ["3×3", "9×8"]),
        (
            "1.5",
            ["1½", "1 1/2", "3/2", "1,5"],
            [15.0, 2.0],
            [date("2027-03-02"), date("2027-05-01")],
        ),
        (
            "−3",
            [-3.0, "−3", "–3", "- 3", "(−3)", "'-3", "-3\u00a0", "\u200b-3"],
            [3.0, "3", -3.2],
            [],
        ),
        (
            "150,528",
            [
                150528.0,
                150.528,
                "150,528",
                "150 528",
                "150.528",
                "150'528",
                "150528 numbers",
                "224×224×3 = 150,528",
            ],
            [150000.0, 150529.0, 15.0528],
            ["224×224×3"],
        ),
        ("30,000", [30000.0, "30,000", "30.000", "3e4"], [3000.0, 300.0], [30.0]),
        ("1.234", [1234.0, "1,234", 1.23, 1.2], [1.0, 1.24, 12.34], []),
        ("0.761", [0.76, 0.7613, 761.0, "76%"], [0.8, 0.77, 1.0, 0.762], []),
        ("0.699", [0.7, "0.70"], [0.69, 1.0], []),
        ("0.0503", [0.05], [0.1, 0.0], []),
        ("0.004", [0.004], [0.0], []),
        ("1.996", [2.0], [1.9], []),
        ("1.96", [1.96], [2.0], []),
        ("0.67", [2 / 3, 0.667, "2/3", "⅔", date("2027-02-03")], [0.7, 0.66, 67.0], []),
        ("12.5", [12.5], [12.0, 13.0], []),
        ("12", [12.0, "twelve"], [12.4, 10.0], []),
        ("0", [0.0, "none", "-0", "0,0"], [0.1, 1.0], []),
        ("97.3%", [97.3, 0.973, "97.3 %", "97%", 0.97], [9.73, 100.0, 0.9], []),
        ("1%", [1.0, 0.01, percent(0.01)], [percent(1.0), percent(0.6), "100%"], []),
        ("75", [75.0], [0.75], [percent(0.75), "75%"]),
        ("7", ["7 weights", "7 px²", "7cm2"], [7003.0], ["7 thousand", "7 and a half", "7 or six"]),
        ("1.25", ["1,250"], [125.0], [1250.0]),
        (
            "5×4",
            ["5x4", "5 × 4", "5*4", "5 by 4", "5X4 cells", ReadCell(20.0, "5*4")],
            ["4x5", 20.0, "big"],
            ["5 across, 4 down"],
        ),
        (
            "12",
            [ReadCell(12.0, "3*4"), ReadCell(None, "3*4"), "= 3 x 4"],
            [ReadCell(7.0, "3+4")],
            [ReadCell(None, "Input!A1")],
        ),
    ],
)
def test_numbers_are_read_as_pupils_type_them(right, earn, lose, doubts):
    found = [mark(Box(right), typed) for typed in earn + lose + doubts]
    wanted = [1] * len(earn) + [0] * len(lose) + ["?"] * len(doubts)
    assert list(zip(earn + lose + doubts, found, strict=True)) == list(
        zip(earn + lose + doubts, wanted, strict=True)
    )


def test_more_digits_than_the_sheet_shows_are_right():
    assert [mark(Box("3.5", exact=3.4612), x) for x in (3.5, 3.46, 3.4612, 3.4)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        *((text, 1) for text in ("B) An edge", "b", "b)", "(B)", "B.", " an edge ", "C) An edge")),
        *((text, 0) for text in ("a", "A blur", "B) A blur", "c)", 3.0, 7.0)),
        ("b or c", "?"),
    ],
)
def test_an_option_is_named_by_its_words_or_its_letter(typed, wanted):
    assert mark(Box("B) An edge", options=LETTERED), typed) == wanted


def test_true_is_read_even_when_it_has_become_a_truth_value():
    box = Box("True", options=TRUE_FALSE)
    assert [mark(box, x) for x in (True, "t", "TRUE", "tru", False, "f")] == [1, 1, 1, 1, 0, 0]


def test_a_number_among_words_goes_to_the_teacher_and_is_no_wrong_prediction():
    box = Box("One for each cell", options=[["None at all"], ["One for each cell"]])
    assert mark(box, 49.0) == "?"
    prediction = Question("1", "", "", [Line("", [box])], 0)
    assert judge(prediction, Entered([ReadCell(49.0)], [None])).said == "You predicted “49”."


def test_an_option_that_is_near_a_number_is_known_by_that_number():
    box = Box("near 100%", options=[["near 0%"], ["50%"], ["near 100%"]])
    typed = [percent(1.0), 100.0, "nearly 100%", percent(0.0), percent(0.5)]
    assert [mark(box, x) for x in typed] == [1, 1, 1, 0, 0]


def test_a_percentage_is_quoted_as_it_was_typed():
    question = Question("1", "", "", [Line("", [Box("50%")])], 1)
    assert judge(question, Entered([percent(0.07)], [None])).typed == "7%"


def test_a_word_of_the_question_may_stand_before_the_number():
    question = Question("1", "", "Which run's rate is not minus 1?", [Line("", [Box("3")])], 1)
    typed = ["Run 3", "run: 3", "run 2", "not 3", "minus 3", "under 3"]
    results = [judge(question, Entered([ReadCell(x)], [None])) for x in typed]
    assert ["?" if x.doubt else x.marks for x in results] == [1, 1, 0, "?", "?", "?"]


def test_a_date_that_may_be_a_fraction_above_1_is_quoted_both_ways():
    question = Question("1", "", "", [Line("", [Box("2.5")])], 1)
    assert "“2/5 ↔ 5/2”" in judge(question, Entered([date("2027-05-02")], [None])).doubt


def test_a_slip_is_followed_through_from_its_rounded_or_its_whole_value():
    question = Question("1", "", "", [Line("", [Box("4"), Box("56", follows="14*{0}")])], 2)
    assert [marks_for(question, 1.33, x) for x in (18.62, 18.67, 18.8, 19)] == [1, 1, 0, 0]
    assert marks_for(question, 1.3, 18.67) == 0


def test_what_their_own_sheet_shows_counts_even_if_it_has_an_unlikely_reading():
    question = Question("1", "", "", [Line("", [Box("0.01", exact=0.0058)])], 1)
    result = judge(question, Entered([ReadCell(8.0)], [8.0]))
    assert (result.marks, result.doubt) == (1, "")


def lessons_question(name, prompt):
    (paper,) = make_pack(built_in_lesson(name, 60), 0, seed=1).papers.values()
    return next(each for each in paper.questions if each.prompt.startswith(prompt))


def marks_for(question, *typed):
    cells = [ReadCell(x if isinstance(x, str) else float(x)) for x in typed]
    return judge(question, Entered(cells, [None] * len(cells))).marks


def test_the_winner_follows_from_the_pupils_own_scores():
    question = lessons_question("classify", "Both scores")
    first, second, winner = question.boxes
    scores = [key_number(box.right).value for box in (first, second)]
    (loser,) = {each for (each,) in winner.options} - {winner.right}

    def with_lower_score(new):
        return [new if score == min(scores) else score for score in scores]

    assert marks_for(question, *scores, winner.right) == 3
    assert marks_for(question, *scores, loser) == 2
    assert marks_for(question, *with_lower_score(max(scores) + 1), loser) == 2
    assert marks_for(question, *with_lower_score(max(scores)), loser) == 1
    assert marks_for(question, *with_lower_score(min(scores) - 1), loser) == 1


def test_a_padded_width_follows_from_the_plain_one():
    question = lessons_question("school-test", "The feature map's width")
    plain, padded, strided = (int(box.right) for box in question.boxes)
    assert marks_for(question, plain - 1, padded - 1, strided) == 2


def test_a_column_may_be_named_by_its_letter():
    question = lessons_question("school-test", "The wrong cell")
    row, column, value = (box.right for box in question.boxes)
    assert marks_for(question, f"row {row}", "AB"[int(column) - 1], value) == 2
    assert marks_for(question, row, "BA"[int(column) - 1], value) == 1


def test_pixels_below_0_are_no_design():
    question = lessons_question("pixels", "Your four pixels")
    assert marks_for(question, 0, 120, 80, 200) == 1
    assert marks_for(question, -20, 100, 100, 220) == marks_for(question, 100, 220, -20, 100) == 0


def test_a_box_is_kept_with_1_and_dropped_with_0_as_in_the_workbook():
    question = lessons_question("detection", "The five boxes")
    for numbers, marks in (({"yes": 1, "no": 0}, 2), ({"yes": 0, "no": 1}, 1)):
        assert (
            marks_for(question, *(numbers.get(x.right, x.right) for x in question.boxes)) == marks
        )


def test_an_option_is_known_by_its_number_and_an_autocorrected_letter():
    words = ["100%", "3%", "50%", "1/4"]
    options = [[f"{a}) {text}", text, a] for a, text in zip("ABCD", words, strict=True)]
    typed = [percent(0.5), 0.5, 50.0, "50 %", "©", percent(1.0), 7.0]
    assert [mark(Box("C) 50%", options=options), x) for x in typed] == [1, 1, 1, 1, 1, 0, 0]
    assert mark(Box("D) 1/4", options=options), date("2027-01-04")) == 1
    assert mark(Box("50%", options=[["50%"], ["1/2"]]), 0.5) == "?"


@pytest.mark.parametrize(
    ("boxes", "typed"),
    [
        ([Box("51%"), Box("11%", follows="{0}-40")], [41.0, 1.0]),
        ([Box("51%"), Box("11%", follows="{0}-40")], [percent(0.41), percent(0.01)]),
        ([Box("7200"), Box("7,200,000", follows="{0}*1000")], [4.8, "4,800,000"]),
        ([Box("1.88"), Box("53%", follows="100/{0}")], [19.0, 5.0]),
    ],
)
def test_a_slip_is_followed_through_in_any_likely_reading(boxes, typed):
    cells = [x if isinstance(x, ReadCell) else ReadCell(x) for x in typed]
    question = Question("1", "", "", [Line("", boxes)], 2)
    assert judge(question, Entered(cells, [None, None])).marks == 1
