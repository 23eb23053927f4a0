"""The lesson on neurons has plain sigmoids, and what it says of its network is true."""

import numpy as np
import pytest

from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.spreadsheet.dialects import EXCEL
from sheetcnn.spreadsheet.filling import typed_formulas
from sheetcnn.toml_table import Table
from sheetcnn.topics.kinds import open_topic
from sheetcnn.topics.topic import Choices
from tests.helpers.applications import embedded
from tests.helpers.packs import built_in_lesson
from tests.helpers.topics import assert_matches_the_reference, variants

TOPIC = built_in_lesson("neuron").topic


def output_formula(topic):
    (typed,) = typed_formulas(topic.blocks(topic.standard())["Sigmoid2"], EXCEL).values()
    return typed


def test_only_a_lesson_that_asks_for_it_loses_the_guard():
    usual = open_topic(Table({"network": "neuron"}, ""), Choices())
    assert output_formula(usual) == "=1/(1+EXP(-MAX(Dense2!B4,-700)))"
    assert output_formula(TOPIC) == "=1/(1+EXP(-Dense2!B4))"


def test_large_inputs_keep_the_guard(tmp_path):
    path = tmp_path / "inputs.csv"
    path.write_text("-900,5,3\n")
    assert "-700" in output_formula(load_lesson("neuron", Choices(path)).topic)


def test_plain_sigmoids_match_the_reference(tmp_path):
    assert_matches_the_reference(TOPIC, embedded, tmp_path)


def test_every_student_gets_yes_until_the_last_bias_is_lowered():
    for _, found in variants(TOPIC, 20):
        assert found["Sigmoid2"] == pytest.approx(0.75, abs=0.04)
    for _, found in variants(TOPIC, 20, {"Weights2 bias": np.array([-2.0])}):
        assert found["Verdict"] == "no"
