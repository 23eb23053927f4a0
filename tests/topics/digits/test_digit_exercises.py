"""The digit lesson's exercises and figures, against the workbook and against their own numbers."""

import re

import numpy as np
import pytest

from sheetcnn.errors import SheetcnnError
from sheetcnn.exercises.base import Context
from sheetcnn.exercises.facts import Facts
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.script import read_item
from sheetcnn.spreadsheet.dialects import CALC
from sheetcnn.toml_table import Table
from sheetcnn.topics.topic import Choices
from tests.helpers.packs import built_in_lesson


@pytest.fixture(scope="module")
def lesson():
    return built_in_lesson("digits")


def make(lesson, kind, seed=0, numbers=None, **keys):
    facts = Facts(lesson.topic, numbers or lesson.standard, CALC, {})
    item = read_item(Table({"kind": kind, "text": "Do it.", **keys}, "test"))
    return item.make(Context(facts, np.random.default_rng(seed), lesson.words))


def texts(exercise):
    return [text.text for text in exercise.body[0].drawing.texts()]


@pytest.mark.parametrize("seed", range(3))
def test_the_shift_table_has_what_the_pupils_workbook_shows(lesson, seed):
    numbers = lesson.topic.variant(np.random.default_rng(seed))
    _, table, found = make(lesson, "shift-trials", numbers=numbers).body

    def shown(shift):
        blocks = lesson.topic.blocks(numbers | {"Shift": np.array(shift)})
        return blocks["Verdict"].values.item(), 100 * blocks["Confidence"].values.item()

    for shift, said, sure in zip(table.head[1:], *(row[1:] for row in table.rows), strict=True):
        digit, percent = shown(int(shift))
        assert said.value == digit
        assert float(sure.value.removesuffix("%")) == pytest.approx(percent, abs=0.051)
    least = int(found.boxes[0].entry.value)
    *before, fooled = (shown(shift)[0] for shift in range(least + 1))
    assert len(set(before)) == 1 and fooled != before[0]


def test_shift_trials_need_the_digit_workbook():
    with pytest.raises(SheetcnnError, match="digits"):
        make(built_in_lesson("classify"), "shift-trials")


def test_the_bars_give_the_prediction_confidence_and_lead(lesson):
    for seed in range(25):
        exercise = make(lesson, "read-bars", seed)
        digits = [text for text in texts(exercise) if text.isdigit()]
        percents = [int(text[:-1]) for text in texts(exercise) if text.endswith("%")]
        second, first = sorted(percents)[-2:]
        assert sum(percents) == 100 and first > second
        assert exercise.short == f"{digits[percents.index(first)]}, {first}%, {first - second}%"


def test_pooling_hides_the_small_move_of_a_stroke_and_not_the_large_one(lesson):
    assert make(lesson, "moved-stroke").short == "18, −9"


def test_a_stroke_of_ones_own_is_scored_from_its_printed_grids(lesson):
    answers = set()
    for seed in range(10):
        exercise = make(lesson, "moved-stroke", seed, own_numbers=True)
        grid, *_, weights, _, _ = exercise.body[0].parts
        top = max(int(cell) for row in grid.rows for cell in row)
        _, middle, right = (int(cell.replace("−", "-")) for cell in weights.rows[0])
        assert middle > 0 > right
        assert exercise.short == f"{top * middle}, −{top * -right}"
        answers.add(exercise.short)
    assert len(answers) > 7


@pytest.mark.parametrize(("picture", "digit"), [(None, "3"), ("three", "9")])
def test_odd_pictures_fool_the_network_and_are_not_the_pupils(picture, digit):
    printed = " ".join(texts(make(load_lesson("digits", Choices(picture)), "odd-pictures-figure")))
    plain, turned, swapped, _ = re.findall(r"Says (\d)", printed)
    assert plain == digit and digit not in (turned, swapped)


def test_the_depth_figure_counts_the_networks_maps(lesson):
    printed = " ".join(texts(make(lesson, "depth-figure")))
    assert re.findall(r"of its (\d+) maps", printed) == ["8", "16"]
