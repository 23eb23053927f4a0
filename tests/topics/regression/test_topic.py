"""The workbook on gradient descent: true after any edit, and teaching its point."""

import numpy as np
import pytest

from sheetcnn.spreadsheet.dialects import EXCEL
from sheetcnn.spreadsheet.filling import typed_formulas
from sheetcnn.toml_table import Table
from sheetcnn.topics.regression.topic import RegressionTopic
from sheetcnn.topics.topic import Choices
from sheetcnn.words import words
from tests.helpers import topics
from tests.helpers.applications import embedded, gnumeric, libreoffice
from tests.helpers.packs import built_in_lesson
from tests.helpers.topics import remark_blocks, remarks, variants

TOPIC = built_in_lesson("gradient-descent").topic


def verdict(id):
    return words(f"regression.fit.verdicts.{id}", limit=1_000_000)


@pytest.mark.parametrize("engine", [libreoffice, embedded, gnumeric])
def test_every_step_matches_the_reference(engine, tmp_path):
    topics.assert_matches_the_reference(TOPIC, engine, tmp_path)


@pytest.mark.parametrize(
    "changes",
    [
        {"Line rates": [0.01, 0.12, 0.19], "Line w": -3, "Line run": 1, "Line step": 7}
        | {"Logistic rates": [0.01, 0.05, 0.3], "Logistic y": [1, 1, 0, 1, 0, 0]},
        {"Line rates": [0, 0.2, 0.195], "Logistic rates": [0, 1e-4, 0.01]},
    ],
)
def test_the_whole_run_follows_edits_to_the_saved_file(changes, tmp_path):
    topics.assert_follows_edits(TOPIC, changes, tmp_path)


def test_the_largest_rate_gives_a_note_and_no_error(tmp_path):
    changes = {"Line rates": [0.205, 1, 1000], "Logistic rates": [5, 50, 1000]}
    notes = {("Line", 0): "Too large", ("Line", 2): "Far too large", ("Logistic", 2): "leaps"}
    topics.assert_remarks_without_errors(TOPIC, changes, notes, tmp_path)


def test_a_starter_leaves_the_judging_to_the_pupil():
    topics.assert_only_the_solution_says(TOPIC, "Error", "Line", "Too small")
    topics.assert_only_the_solution_says(TOPIC, "Error", "Logistic", "About right")
    rates = {"Line rates": np.array([0.002, 0.05, 1])}
    assert remarks(TOPIC, rates, "Line", ["Error"]) == ["", "", verdict("stopped")]


def test_every_variant_has_a_rate_too_small_right_and_too_large():
    for numbers, found in variants(TOPIC, 40):
        for fit in ("Line", "Logistic"):
            small, right, large = remarks(TOPIC, numbers, fit)
            assert (small, right) == (verdict("too_small"), verdict("about_right"))
            assert large == (verdict("rises") if fit == "Line" else verdict("leaps"))
            assert found[f"{fit} last loss"].argmin() == 1
        line = np.polyfit(numbers["Line x"], numbers["Line y"], 1)
        assert [found["Line last w"][1], found["Line last b"][1]] == pytest.approx(line, rel=1e-5)
        assert found["Line last loss"][1] > 0.1  # a logarithmic chart cannot show 0
        assert found["Line last loss"][2] > found["Line first loss"][2]
        assert found["New loss"] < found["Loss"]
        assert found["Log loss"].argmax() == 3


def test_a_line_is_judged_as_its_algebra_says():
    """Each step multiplies the error in w by 1 − 10 × rate, and that in b by 1 − 5 × rate."""
    expected = {
        verdict("stuck"): [0, 1e-12, 1e-300],
        verdict("too_small"): [1e-6, 0.002, 0.01],
        verdict("about_right"): [0.02, 0.1, 0.18],
        verdict("bounces"): [0.195, 0.199, 0.2],
        verdict("rises"): [0.205, 0.208, 0.21],
        verdict("stopped"): [0.25, 1, 1000],
    }
    for said, rates in expected.items():
        assert remarks(TOPIC, {"Line rates": np.array(rates)}, "Line") == [said] * 3


@pytest.mark.parametrize("fit", ["Line", "Logistic"])
def test_every_verdict_is_true_of_its_loss_curve(fit):
    rng = np.random.default_rng(3)
    for rates in np.r_[0, np.geomspace(1e-5, 1000, 119)].reshape(-1, 3):
        book = TOPIC.workbook(TOPIC.variant(rng) | {f"{fit} rates": rates})
        runs = (book.named()[f"{fit} steps {part}"].values for part in ("loss", "w", "b"))
        for block, loss, w, b in zip(remark_blocks(book, fit), *runs, strict=True):
            turns = np.diff(w)[1:] * np.diff(w)[:-1] + np.diff(b)[1:] * np.diff(b)[:-1] < 0
            assert {
                verdict("stuck"): np.ptp(loss) < 1e-5 * loss[0],
                verdict("too_small"): (np.diff(loss) < 0).all() and not turns[-1],
                verdict("about_right"): np.ptp(loss[-3:]) < 1e-3 * loss[0],
                verdict("bounces"): turns.any(),
                verdict("rises"): loss[-1] > loss[0] and (np.diff(loss[-10:]) > 0).all(),
                verdict("leaps"): (np.diff(np.sign(np.diff(loss))) < 0).sum() > 1,
                verdict("stopped"): loss[-1] > 1e6,
            }[str(block.values)]


def test_each_error_is_drawn_from_the_line_to_its_point():
    book = TOPIC.workbook({"Line step": np.array(1)})  # w is 0.9 and b is 1.5
    sticks = book.sheet("Line").charts[1].series[-1]
    x, y = (block.values.reshape(5, 3) for block in (sticks.x, sticks.y))
    assert x.tolist() == [[n, n, ""] for n in range(-2, 3)]
    assert y[:, 0].tolist() == pytest.approx([-0.3, 0.6, 1.5, 2.4, 3.3])
    assert y[:, 1:].tolist() == [[n, ""] for n in (2, 5, 5, 9, 9)]


def texts(topic, sheet):
    blocks = topic.workbook(topic.standard()).sheet(sheet).blocks
    return " ".join(str(block.values) for block in blocks)


def test_a_lesson_file_without_the_keys_keeps_its_data_its_rules_and_its_guard():
    plain = RegressionTopic(Table({}, ""), Choices())
    assert "Ice melted" in texts(plain, "Logistic") and "Made-up" in texts(TOPIC, "Logistic")
    for sheet, rule in (("Step", "error × x"), ("Chance", "−ln(chance)")):
        assert rule in texts(plain, sheet) and rule not in texts(TOPIC, sheet)
    for topic, power in ((plain, "MAX(C8,-700)"), (TOPIC, "C8")):
        typed = typed_formulas(topic.blocks(topic.standard())["Chances"], EXCEL)
        assert list(typed.values()) == [f"=1/(1+EXP(-{power}))"]


def test_what_the_lesson_says_of_the_bikes_holds_for_every_student():
    for numbers, found in variants(TOPIC, 40, {"Line rates": np.array([0.02, 0.05, 0.21])}):
        x, y = numbers["Line x"], numbers["Line y"]
        assert y.min() > 0 and found["Line last w"][1] > 0
        assert found["Line last w"][1] == pytest.approx(x @ y / 10, abs=1e-3)
        assert found["Line last b"][1] == pytest.approx(y.sum() / 5, abs=1e-3)
        assert found["Line last loss"][0] == pytest.approx(found["Line last loss"][1], abs=0.02)
