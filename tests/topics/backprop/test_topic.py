"""The workbook on backpropagation: true after any edit, and teaching its point."""

import numpy as np
import pytest

from sheetcnn.spreadsheet.dialects import EXCEL
from sheetcnn.spreadsheet.filling import typed_formulas
from sheetcnn.toml_table import Table
from sheetcnn.topics.backprop.topic import BackpropTopic
from sheetcnn.topics.topic import Choices
from tests.helpers import topics
from tests.helpers.applications import embedded, gnumeric, libreoffice
from tests.helpers.topics import values, variants

TOPIC = BackpropTopic(Table({"derive": True}, ""), Choices())
WITH_RULES = BackpropTopic(Table({}, ""), Choices())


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
        assert values(TOPIC, numbers | {"Rate": np.array(0.001)})["New Loss"] < found["Loss"]
        assert found["Sigmoid factors"].max() <= 0.25
        assert values(TOPIC, numbers | {"Deep weight": np.array(2)})["ReLU gradients"][0] == 1024
        for which in range(1, 9):
            nudged = values(TOPIC, numbers | {"Which": np.array(which)})
            assert nudged["Slope"] == pytest.approx(nudged["Formula"], abs=0.06)


def test_a_sheet_for_deriving_gives_no_rule_away():
    for rule in ("Error × Pool", "Error × Weights", "where Output is above 0", "× Grad Output"):
        said = [topics.says(topic, "Backprop", rule) for topic in (WITH_RULES, TOPIC)]
        assert said == [True, False]


def test_students_read_a_sigmoid_without_a_guard():
    block = TOPIC.blocks(TOPIC.standard())["Sigmoid outputs"]
    assert list(typed_formulas(block, EXCEL).values()) == ["=1/(1+EXP(-($B$4*B8)))"]
