"""The figures about fitting show the numbers that algebra gives, and refuse bad settings."""

import numpy as np
import pytest

from sheetcnn.errors import SheetcnnError
from sheetcnn.lessons.script import read_item
from sheetcnn.paper.shapes import Circle
from sheetcnn.toml_table import Table

POINTS = {"x": "1 2 4", "y": "1 6 9", "w": 1, "b": 2}


def figure(kind, **keys):
    return read_item(Table({"kind": kind} | POINTS | keys, "lesson.toml"))


def words_in(drawing):
    return " ".join(text.text for text in drawing.texts())


def test_a_line_is_labelled_with_its_loss_and_slope():
    assert "L = 8.5, slope = −14" in words_in(figure("line-figure").draw(None))


@pytest.mark.parametrize("rate", [0.007, 0.03, 0.1])
def test_each_step_is_the_last_times_a_factor_that_the_rate_sets(rate):
    drawing = figure("rates-figure", rates=rate).draw(None)
    *later, start = [shape.x for shape in drawing.shapes if isinstance(shape, Circle)]
    moves = np.diff([start, *later])
    assert moves[0] > 0
    assert moves[1:] / moves[:-1] == pytest.approx([1 - 21 * rate] * 3)


def test_the_board_adds_a_step_on_each_slide():
    frames = figure("rates-figure", rates="0.01 0.1", steps=2).frames(None)
    assert [sum(isinstance(s, Circle) for s in each.shapes) for each in frames] == [2, 4, 6]
    assert len({(each.width, each.height) for each in frames}) == 1


def test_the_log_loss_has_a_curve_for_each_answer():
    said = words_in(figure("logistic-figure", y="0 1 1").draw(None))
    assert "if y = 0" in said and "if y = 1" in said


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"y": "1 2"}, "each x"), ({"x": "2 2 2"}, "different"), ({"rates": 0}, "above 0")],
)
def test_bad_settings_are_named(keys, message):
    with pytest.raises(SheetcnnError, match=message):
        figure("rates-figure", **{"rates": 0.1} | keys)
