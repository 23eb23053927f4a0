"""The workbook on backpropagation: true after any edit, and teaching its point."""

import numpy as np
import pytest

from sheetcnn.topics.backprop.topic import BackpropTopic
from sheetcnn.topics.topic import Choices
from tests.helpers import topics
from tests.helpers.applications import embedded, gnumeric, libreoffice
from tests.helpers.topics import values, variants

TOPIC = BackpropTopic(None, Choices())


@pytest.mark.parametrize("engine", [libreoffice, embedded, gnumeric])
def test_every_step_matches_the_reference(engine, tmp_path):
    topics.assert_matches_the_reference(TOPIC, engine, tmp_path)


@pytest.mark.parametrize(
    "changes", [{"Rate": 0.004, "Target": -1, "Kernel": [1, -2, 2, 0.5], "Which": 6}]
)
def test_the_whole_run_follows_edits_to_the_saved_file(changes, tmp_path):
    topics.assert_follows_edits(TOPIC, changes, tmp_path)


def test_the_largest_rate_gives_a_note_and_no_error(tmp_path):
    changes = {"Rate": 1000}
    notes = {("Backprop", 0): "has not fallen"}
    topics.assert_remarks_without_errors(TOPIC, changes, notes, tmp_path)


def test_a_starter_leaves_the_judging_to_the_pupil():
    topics.assert_only_the_solution_says(TOPIC, "Slope", "Backprop", "has fallen")
    topics.assert_only_the_solution_says(TOPIC, "Slope", "Vanishing", "at most 0.25")


def test_every_tiny_network_learns_and_agrees_with_a_nudge():
    for numbers, found in variants(TOPIC, 25):
        assert found["New Loss"] < found["Loss"] / 2
        assert (found["Grad ReLU"] != found["Grad Output"]).sum() == 1
        assert found["Sigmoid gradients"][0] < 0.25**10 < 1 == found["ReLU gradients"][0]
        assert found["Sigmoid factors"].max() <= 0.25
        assert values(TOPIC, numbers | {"Deep weight": np.array(2)})["ReLU gradients"][0] == 1024
        for which in range(1, 9):
            nudged = values(TOPIC, numbers | {"Which": np.array(which)})
            assert nudged["Slope"] == pytest.approx(nudged["Formula"], abs=0.06)
