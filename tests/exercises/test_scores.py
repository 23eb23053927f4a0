"""Scores and softmax, worked out again from only the numbers that are printed."""

import numpy as np
import pytest
from scipy.special import softmax

from sheetcnn.errors import SheetcnnError
from tests.exercises.test_exercises import exercises, value

LAYER = {"classes": ["a", "b"], "inputs": [5, 2], "weights": "2 -1; -1 3", "biases": [-2, 1]}


def test_a_vote_adds_each_labels_bias():
    for exercise in exercises("vote", labels=["a", "b", "c"], bias=True):
        table = exercise.body[0]
        rows = np.array([list(map(value, row[1:])) for row in table.rows])
        scores = rows @ [*map(value, table.head[1:-1]), 1]
        *printed, winner = exercise.short.split(", ")
        assert list(map(value, printed)) == scores.tolist()
        assert len(set(scores)) == 3 and winner == "abc"[scores.argmax()]


def test_softmax_by_hand_follows_from_its_powers_and_is_close_to_the_true_one():
    for exercise in exercises("softmax", labels=["a", "b", "c"]):
        rows = exercise.body[0].rows
        scores, gaps, powers = np.array([list(map(value, row[1:4])) for row in rows]).T
        percents = [float(row[4].value.removesuffix("%")) for row in rows]
        assert gaps == pytest.approx(scores - scores.max())
        assert powers == pytest.approx(np.exp(gaps).round(1))
        assert percents == pytest.approx(100 * powers / powers.sum())
        assert percents == pytest.approx(100 * softmax(scores), abs=1.1)


def test_the_scores_figure_writes_out_each_sum():
    (exercise,) = exercises("scores-figure", count=1, **LAYER)
    printed = {text.text for text in exercise.body[0].drawing.texts()}
    assert {"5×2 + 2×(−1) + bias (−2) = 6", "5×(−1) + 2×3 + bias 1 = 2"} <= printed


@pytest.mark.parametrize("wrong", [{"biases": [1]}, {"weights": "1 2 3; 4 5 6"}])
def test_a_scores_figure_whose_numbers_do_not_fit_is_refused(wrong):
    with pytest.raises(SheetcnnError, match=next(iter(wrong))):
        list(exercises("scores-figure", count=1, **LAYER | wrong))


def test_the_softmax_figure_can_show_the_gaps():
    keys = {"classes": ["a", "b"], "scores": [5, 1]}
    for gaps in (False, True):
        (exercise,) = exercises("softmax-figure", count=1, gaps=gaps, **keys)
        assert ("−4" in {text.text for text in exercise.body[0].drawing.texts()}) == gaps
