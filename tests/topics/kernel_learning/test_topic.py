"""The workbook in which kernels are learnt: true after any edit, and teaching its point."""

import numpy as np
import pytest

from sheetcnn.toml_table import Table
from sheetcnn.topics.kernel_learning.topic import KernelLearningTopic
from sheetcnn.topics.topic import Choices
from sheetcnn.words import words
from tests.helpers import topics
from tests.helpers.applications import embedded, gnumeric, libreoffice
from tests.helpers.topics import remarks, values, variants

TOPIC = KernelLearningTopic(Table({"derive": True}, ""), Choices())
WITH_RULES = KernelLearningTopic(Table({}, ""), Choices())


def verdict(id):
    return words(f"kernel_learning.experiment.{id}")


@pytest.mark.parametrize("engine", [libreoffice, embedded, gnumeric])
def test_every_step_matches_the_reference(engine, tmp_path):
    topics.assert_matches_the_reference(TOPIC, engine, tmp_path)


@pytest.mark.parametrize(
    "changes",
    [
        {"Learn rate": 0.22, "Learn labels": [1, 1, 1, 0, 0, 0], "Learn step": 12}
        | {"Transfer frozen": 0, "Transfer from": 25, "Transfer step": 3},
        {"Learn frozen": 1, "Learn weights": [0.5, -1], "Learn step": 0},
    ],
)
def test_the_whole_run_follows_edits_to_the_saved_file(changes, tmp_path):
    topics.assert_follows_edits(TOPIC, changes, tmp_path)


def test_the_largest_rate_gives_a_note_and_no_error(tmp_path):
    changes = {"Learn rate": 100, "Transfer rate": 100, "Transfer frozen": 0}
    notes = {("Learn", 0): "too large"}
    topics.assert_remarks_without_errors(TOPIC, changes, notes, tmp_path)


def test_a_starter_leaves_the_judging_to_the_pupil():
    topics.assert_only_the_solution_says(TOPIC, "Output", "Learn", "stripes")
    topics.assert_only_the_solution_says(TOPIC, "Output", "Learn", "It has learnt")


def test_the_remark_on_learning_is_about_the_step_shown():
    said = [remarks(TOPIC, {"Learn step": np.array(step)}, "Learn")[0] for step in (0, 3, 30)]
    assert said == [verdict("not_begun"), verdict("still_high"), verdict("learnt")]


def test_every_pair_of_kernels_becomes_stripe_detectors():
    for numbers, found in variants(TOPIC, 20, {"Learn step": np.array(30)}):
        for job, classes in (("Learn", ["across", "down"]), ("Transfer", ["E", "m"])):
            losses, said = found[f"{job} losses"], found[f"{job} unseen says"]
            assert losses[-1] < losses[0] / 10
            assert remarks(TOPIC, numbers, job) == [verdict("learnt")]
            assert said.tolist() == [f"→ {word}" for word in np.repeat(classes, len(said) // 2)]
        for stripes in (found["Learn kernel 1 now"][0], found["Learn kernel 2 now"][0].T):
            assert np.ptp(stripes.mean(axis=1)) > 3 * np.ptp(stripes.mean(axis=0))
        assert (found["Transfer kernel 1 now"] == found["Learn kernel 1 now"]).all()
        assert found["Learn losses"][0] == pytest.approx(4.16, abs=0.3)
        assert found["Learn weights now"].flat[0] < 0 < found["Learn weights now"].flat[1]
        across, down = found["Transfer test Average"].reshape(-1, 2).T
        assert (across > down).tolist() == [True, True, False, False]  # E, E, m, m
        assert found["New total"] > found["Total"] > 0
        frozen = numbers | {"Learn frozen": np.array(1)}
        assert (values(TOPIC, frozen)["Learn kernel 2 now"][0] == numbers["Learn kernel 2"]).all()
        for job in ("Learn", "Transfer"):
            assert remarks(TOPIC, frozen, job) == [verdict("still_high")]
        swapped = values(TOPIC, numbers | {"Learn labels": 1 - numbers["Learn labels"]})
        assert (swapped["Learn unseen says"] != found["Learn unseen says"]).all()


def test_a_sheet_for_deriving_gives_no_rule_away():
    for rule in ("× Grad Output", "rate × Grad Kernel"):
        said = [topics.says(topic, "Practice", rule) for topic in (WITH_RULES, TOPIC)]
        assert said == [True, False]


def test_a_second_step_on_practice_has_the_same_gradient():
    for numbers, found in variants(TOPIC, 4):
        again = values(TOPIC, numbers | {"Kernel": found["New Kernel"]})
        assert (again["Grad Kernel"] == found["Grad Kernel"]).all()
