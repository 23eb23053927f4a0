"""The detection lesson: its numbers, its trials and its paper exercises."""

import re

import numpy as np
import pytest

from sheetcnn.errors import SheetcnnError
from sheetcnn.exercises.base import Context
from sheetcnn.exercises.facts import Facts
from sheetcnn.lessons.scheme import make_scheme
from sheetcnn.lessons.script import read_item
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.marking.fresh_numbers import fresh_numbers
from sheetcnn.network.model import Detection
from sheetcnn.packs.record import Identity
from sheetcnn.paper import elements
from sheetcnn.paper.elements import Answer
from sheetcnn.reference.detection import iou_table
from sheetcnn.sheets.look import DEFAULT_PALETTE
from sheetcnn.spreadsheet.dialects import CALC, spell_all
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table
from sheetcnn.topics.detection.practice import BOX_EDGES, LIMITS, SCORES, add_practice
from sheetcnn.topics.detection.topic import DetectionTopic
from sheetcnn.topics.topic import Choices
from tests.helpers.applications import embedded, libreoffice
from tests.helpers.compare import assert_recalculates
from tests.helpers.packs import built_in_lesson


@pytest.fixture(scope="module")
def lesson():
    return built_in_lesson("detection")


def practice(numbers, plain):
    workbook, limits = Workbook(), Detection(*numbers.get(LIMITS, ()))
    add_practice(workbook, numbers[BOX_EDGES], numbers[SCORES], limits, DEFAULT_PALETTE, plain)
    return workbook


def test_every_pupil_has_a_chain_a_low_score_and_three_objects(lesson):
    rng = np.random.default_rng(0)
    for numbers in [lesson.standard, *(lesson.topic.variant(rng) for _ in range(8))]:
        blocks = lesson.topic.workbook(numbers).named()
        keep, scores = blocks["Keep"].values, numbers[SCORES]
        (dropped,) = ((keep == 0) & (scores >= 0.5)).nonzero()[0]
        clashes = iou_table(numbers[BOX_EDGES])[dropped] > 0.3
        assert (clashes & (keep == 1))[dropped:].any()
        left, top, right, bottom = numbers[BOX_EDGES].T
        assert left.max() > right.min() and top.max() > bottom.min()  # so Check needs MAX(0, …)
        assert scores[-1] < 0.5 and (np.diff(scores) < 0).all()
        assert blocks["Boxes before"].values > blocks["Boxes after"].values == 3


def overlap_sheets(lesson, done):
    """The sheets on which some formula finds the overlap of two boxes."""
    workbook = lesson_workbook(lesson, lesson.standard, Identity("0" * 8, "test"), done)
    return {
        block.cells.sheet
        for block in workbook.blocks()
        if block.formula
        and re.search(r"MIN\([^()]*\)-MAX\(", spell_all(block.formula, CALC, block.cells)[0])
    }


def test_the_detector_gives_no_formula_away_until_every_task_is_done(lesson):
    assert overlap_sheets(lesson, 0) == set()
    assert overlap_sheets(lesson, 4) == {"Pairs"}
    assert overlap_sheets(lesson, 5) == overlap_sheets(lesson, None) == {"Pairs", "IoU"}


def test_the_starters_detector_is_the_solutions_as_far_as_it_goes(lesson):
    numbers = {**lesson.standard, "Confidence threshold": np.array(0.7)}
    starter, solution = (lesson.topic.workbook(numbers, undone) for undone in ({"IoU"}, ()))
    kept, whole = starter.named(), solution.named()
    assert not {"Boxes after", "Picture after", "Detector Keep"} & kept.keys()
    assert 3 <= kept["Boxes before"].values < 9
    for name, block in kept.items():
        assert block.cells.bounds == whole[name].cells.bounds
        assert np.array_equal(block.values, whole[name].values)


@pytest.mark.parametrize("engine", [embedded, libreoffice])
def test_the_practice_sheets_on_the_trials_and_on_muddled_numbers(lesson, engine, tmp_path):
    standard = lesson.standard
    muddled = [{**standard, name: standard[name][..., ::-1]} for name in (SCORES, BOX_EDGES)]
    fresh = [
        {
            grid.title: np.reshape(x, (5, 4) if grid.order == "boxes" else -1)
            for grid, x in each.items()
        }
        for each in map(dict, fresh_numbers(make_scheme(lesson)))
    ]
    books = [practice(each, n % 2 == 1) for n, each in enumerate([*muddled, *fresh[::5]])]
    warnings = [book.named()["Practice warning"].values.item() for book in books]
    assert "scores" in warnings[0] and "Right" in warnings[1] and not any(warnings[2:])
    assert_recalculates(books, tmp_path, engine)


def exercises(lesson, kind, **keys):
    """For many pupils: the exercise's drawn boxes, grid by grid, and its table's rows."""
    facts = Facts(lesson.topic, lesson.standard, CALC, {})
    for seed in range(40):
        item = Table({"kind": kind, "text": "Do it.", **keys}, "test")
        made = read_item(item).make(Context(facts, np.random.default_rng(seed), lesson.words))
        parts = [part for element in made.body for part in getattr(element, "parts", [element])]
        (rows,) = (part.rows for part in parts if isinstance(part, elements.Table))
        blanks = [cell.value for row in rows for cell in row if isinstance(cell, Answer)]
        assert made.short.replace("/", "").split() == blanks  # as the key's table promises
        yield (
            [[box[:4] for box in part.boxes] for part in parts if isinstance(part, elements.Grid)],
            [[getattr(cell, "value", cell) for cell in row] for row in rows],
        )


def squares(left, top, width, height):
    columns, rows = range(round(left), round(left + width)), range(round(top), round(top + height))
    return {(column, row) for column in columns for row in rows}


def test_the_owner_holds_the_centre_of_the_drawn_box(lesson):
    for (boxes,), rows in exercises(lesson, "owner"):
        for (left, top, width, height), (_, row, column) in zip(boxes, rows, strict=True):
            assert abs(left + width / 2 - (int(column) - 0.5)) < 0.2
            assert abs(top + height / 2 - (int(row) - 0.5)) < 0.2


def test_a_decoded_box_follows_from_the_printed_numbers(lesson):
    for _, rows in exercises(lesson, "decode-box"):
        for cell, gives, *answers in rows:
            inside, share = map(float, re.findall(r"0\.\d", gives))
            centre, size = (int(cell[-1]) - 1 + inside) * 10, share * 70
            expected = [centre, size, centre - size / 2, centre + size / 2]
            assert list(map(float, answers)) == pytest.approx(expected)


def test_iou_is_the_count_of_the_drawn_squares(lesson):
    for grids, rows in exercises(lesson, "count-iou"):
        for (one, other), (_, overlap, union, iou) in zip(grids, rows, strict=True):
            one, other = squares(*one), squares(*other)
            assert (int(overlap), int(union)) == (len(one & other), len(one | other))
            assert float(iou) == pytest.approx(int(overlap) / int(union), abs=0.00501)
        assert [row[1] for row in rows].count("0") == 1


def test_suppression_follows_from_the_printed_table_and_the_drawing(lesson):
    for (boxes,), rows in exercises(lesson, "suppress"):
        kept, covers = [], [squares(*box) for box in boxes]
        for rank, n in enumerate(sorted(range(5), key=lambda n: -float(rows[n][1])), 1):
            ious = {k: float(text) for k, text in enumerate(rows[n][2:7]) if k != n}
            for k, iou in ious.items():
                counted = len(covers[n] & covers[k]) / len(covers[n] | covers[k])
                assert iou == pytest.approx(counted, abs=0.00501)
            kept += [n] * (float(rows[n][1]) >= 0.5 and all(ious[k] <= 0.3 for k in kept))
            assert rows[n][7:] == [str(rank), "yes" if n in kept else "no"]
        assert len(kept) == 3


def test_each_job_has_its_own_mark(lesson):
    jobs = {"classify": ["C1", "C2", "C3"], "detect": ["D1", "D2", "D3"]}
    item = Table({"kind": "classify-or-detect", "text": "Which?", **jobs}, "test")
    facts = Facts(lesson.topic, lesson.standard, CALC, {})
    (marked,) = read_item(item).make(Context(facts, np.random.default_rng(0), lesson.words)).body
    pairs = sorted(box.entry.value + box.words[0] for box in marked.boxes)
    assert pairs == ["CC", "CC", "DD", "DD"]


def test_too_few_labels_are_refused(lesson):
    with pytest.raises(SheetcnnError, match="Pair, Overlap, Union, IoU"):
        next(exercises(lesson, "count-iou", labels=["Paire"]))


def test_only_a_lesson_that_derives_has_plain_formulas(lesson):
    def formulas(topic):
        blocks = topic.workbook(lesson.standard).blocks()
        theirs = (b for b in blocks if b.formula and b.cells.sheet in ("Pairs", "Practice"))
        return " ".join(spell_all(b.formula, CALC, b.cells)[0] for b in theirs)

    plain, guarded = formulas(lesson.topic), formulas(DetectionTopic(Table({}, "test"), Choices()))
    assert "O5/P5" in plain and "P5>0" not in plain and "ROUND" not in plain
    assert "IF(P5>0;O5/P5;0)" in guarded and "ROUND" in guarded


def made(lesson, kind, numbers, **keys):
    item = read_item(Table({"kind": kind, "text": "Do it.", **keys}, "test"))
    facts = Facts(lesson.topic, numbers, CALC, {})
    return item.make(Context(facts, np.random.default_rng(0), lesson.words))


def decoded(row, column, x, y, w, h):
    u, v = 4 * (column - 1 + x), 4 * (row - 1 + y)
    return [u, v, u - 14 * w, v - 14 * h, u + 14 * w, v + 14 * h]


def test_the_best_box_follows_from_its_printed_numbers_and_is_first_on_ranking(lesson):
    for numbers in (lesson.standard, lesson.topic.variant(np.random.default_rng(1))):
        tables, blanks = made(lesson, "decode-best", numbers).body
        cell, row, column, *box, c, p = (float(x) for each in tables.parts for x in each.rows[0])
        answers = [float(each.entry.value.replace("−", "-")) for each in blanks.boxes]
        assert cell == 7 * (row - 1) + column
        assert answers[:6] == pytest.approx(decoded(row, column, *box), abs=0.0501)
        assert answers[6] == pytest.approx(c * p, abs=0.000501)
        assert answers[2:6] == lesson.topic.blocks(numbers)["Ranked edges"].values[0].tolist()


def test_the_best_box_needs_a_detector():
    other = built_in_lesson("relu-pool")
    with pytest.raises(SheetcnnError, match="detection"):
        made(other, "decode-best", other.standard)


def words_of(lesson, kind):
    return " ".join(
        text.text for text in made(lesson, kind, lesson.standard).body[0].drawing.texts()
    )


def test_a_right_derivation_fits_the_box_figure(lesson):
    pairs = re.findall(r"(\w+) (?:= )?(\d[\d.]*)", words_of(lesson, "box-figure"))
    shown = {name: float(value) for name, value in pairs}
    assert shown["row"] != shown["column"]  # or swapping them would fit too
    expected = decoded(shown["row"], shown["column"], *(shown[name] for name in "xywh"))
    assert [shown[name] for name in "uvltrb"] == pytest.approx(expected, abs=0.0501)


def test_the_overlap_figure_counts_its_own_squares(lesson):
    text = words_of(lesson, "overlap-figure")
    edges = (map(int, each) for each in re.findall(r"(\d), (\d), (\d), (\d)", text))
    one, other = (squares(x, y, right - x, bottom - y) for x, y, right, bottom in edges)
    both, either = len(one & other), len(one | other)
    assert f"{both} squares in both" in text and f"{either} squares in either" in text
    assert f"{both / either:.2f}" in text


def test_the_suppression_figure_ends_with_two_objects_where_pupils_have_three(lesson):
    assert "2 boxes are kept" in words_of(lesson, "suppression-figure")


@pytest.mark.parametrize("shown", [True, False])
def test_counting_squares_can_keep_the_unions_rule_to_itself(lesson, shown):
    exercise = made(lesson, "count-iou", lesson.standard, union_working=shown)
    assert ("+" in exercise.body[-1].words) == ("+" in exercise.working) == shown
