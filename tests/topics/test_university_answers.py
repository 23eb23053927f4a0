"""The university lessons' questions on Answers, worked as students would work them."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from sheetcnn.api.classes import make_pack
from sheetcnn.marking.answers import judge
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.spreadsheet.read.cells import ReadCell
from tests.helpers.packs import built_in_lesson

LESSONS = [
    "forward-pass",
    "neuron",
    "gradient-descent",
    "backprop",
    "learn-kernels",
    "depth",
    "detection",
]


@cache
def papers(name, minutes=40):
    pack = make_pack(built_in_lesson(name, minutes), 5)
    return [pack.papers[variant.code] for variant in pack.variants]


def marked(question, typed):
    cells = [ReadCell(each if isinstance(each, str) else float(each)) for each in typed]
    return judge(question, Entered(cells, [None] * len(cells)))


def key(question):
    return [box.right for box in question.boxes]


def as_number(text):
    return float(text.replace("−", "-"))


def asked(name, words, minutes=40):
    """Each student's question with these words in its prompt, and its exercise on their page."""
    for paper in papers(name, minutes):
        (question,) = (each for each in paper.questions if words in each.prompt)
        (item,) = (item for item, number in paper.numbers.items() if number == question.number)
        yield question, paper.exercises[item]


def printed(exercise):
    return list(map(as_number, re.findall(r"(?<![\w.])−?\d+(?:\.\d+)?", exercise.text)))


@pytest.mark.parametrize("name", LESSONS)
def test_a_neighbours_answers_earn_under_half_of_the_questions_marks(name):
    own = copied = 0
    for mine, theirs in pairwise(papers(name)):
        for question, other in zip(mine.questions, theirs.questions, strict=True):
            assert marked(question, key(question)).marks == question.marks
            own += question.marks
            copied += marked(question, key(other)).marks
    assert copied < own / 2


def test_sizes_and_parameters_are_those_of_the_printed_network():
    for question, exercise in asked("forward-pass", "sizes and parameters"):
        side, _, kernels, width, *_, classes = printed(exercise)
        places = len(range(int(side - width) + 1))
        inputs = kernels * (places // 2) ** 2
        working = [places, inputs, kernels * width * width, (inputs + 1) * classes]
        assert marked(question, working).is_right


def test_the_one_pixel_gradient_agrees_with_a_nudge():
    for question, exercise in asked("backprop", "The chain rule for"):
        x, k, w, t = printed(exercise)
        below, above = ((w * max(0, (k + h) * x) - t) ** 2 / 2 for h in (-0.01, 0.01))
        assert marked(question, [w * k * x, w * k * x - t, (above - below) / 0.02]).is_right


def test_only_paths_with_a_positive_output_count():
    for question, exercise in asked("backprop", "three paths"):
        weight, *paths, rate = printed(exercise)
        pixels, outputs, gradients = np.reshape(paths, (3, 3))
        slope = pixels * gradients @ (outputs > 0)
        assert marked(question, [slope, weight - rate * slope]).is_right
        ungated = pixels @ gradients
        result = marked(question, [ungated, weight - rate * ungated])
        assert result.marks == 1 and "where Output is negative" in result.said


def test_an_error_follows_from_the_students_own_prediction():
    for question, _ in asked("gradient-descent", "predictions and errors"):
        result = marked(question, [as_number(each) + 1 for each in key(question)])
        assert result.marks == 1 and "follows rightly" in result.said


def decoded(exercise, cells_before=-1):
    _, row, column, x, y, w, h, c, p = (
        float(each) for table in exercise.body[0].parts for each in table.rows[0]
    )
    u, v = 4 * (column + cells_before + x), 4 * (row + cells_before + y)
    return np.array([u, v, u - 14 * w, v - 14 * h, u + 14 * w, v + 14 * h, c * p])


def test_a_decoded_box_counts_however_it_is_sensibly_rounded():
    for question, exercise in asked("detection", "decoded"):
        exact = decoded(exercise)
        as_asked = list(map(round, exact, [3, 3, 1, 1, 1, 1, 3]))
        for typed in (exact, exact.round(2), as_asked):
            assert marked(question, typed).is_right
        assert not marked(question, exact + np.eye(7)[2] * 0.2).is_right
        assert not marked(question, exact - np.eye(7)[6] * 0.02).is_right


def test_edges_follow_from_a_centre_that_is_one_cell_out():
    for question, exercise in asked("detection", "decoded"):
        typed = map(round, decoded(exercise, cells_before=0), [3, 3, 1, 1, 1, 1, 3])
        result = marked(question, typed)
        assert result.marks == 1 and "own cell as a whole one" in result.said


def test_an_iou_follows_from_the_squares_that_were_counted():
    for question, _ in asked("detection", "squared paper", 60):
        counts = np.reshape(list(map(as_number, key(question))), (2, 3))
        typed = [(both + 1, either - 1, (both + 1) / (either - 1)) for both, either, _ in counts]
        assert marked(question, np.ravel(typed).round(2)).marks == 1
