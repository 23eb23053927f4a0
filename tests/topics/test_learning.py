"""The workbooks of the lessons on learning: true after any edit, and teaching their point."""

import numpy as np
import pytest

from sheetcnn.spreadsheet.dialects import address
from sheetcnn.spreadsheet.write import save
from sheetcnn.topics.backprop import tiny_cnn
from sheetcnn.topics.backprop.topic import BackpropTopic
from sheetcnn.topics.kernel_learning import chart as kernel_chart
from sheetcnn.topics.kernel_learning.topic import KernelLearningTopic
from sheetcnn.topics.panel import VERDICT
from sheetcnn.topics.regression import rate_verdict
from sheetcnn.topics.regression.topic import RegressionTopic
from sheetcnn.topics.topic import Choices
from tests.helpers.applications import (
    embedded,
    gnumeric,
    libreoffice,
    stored_values,
    work_in_calc,
)
from tests.helpers.compare import assert_recalculates, differences

DESCENT, BACKPROP, KERNELS = MODELS = [
    kind(None, Choices()) for kind in (RegressionTopic, BackpropTopic, KernelLearningTopic)
]


def values(topic, numbers):
    return {name: block.values for name, block in topic.workbook(numbers).named().items()}


def remark_blocks(book, sheet):
    return [block for block in book.sheet(sheet).blocks if block.style is VERDICT]


def remarks(topic, numbers, sheet, undone=()):
    return [str(block.values) for block in remark_blocks(topic.workbook(numbers, undone), sheet)]


def variants(topic, count):
    rng = np.random.default_rng(8)
    for numbers in (topic.standard(), *(topic.variant(rng) for _ in range(count))):
        numbers = numbers | {"Learn step": np.array(30)}
        yield numbers, values(topic, numbers)


def after_editing(topic, changes, folder):
    """The reference's workbook for these changes, and the saved files' values after typing them."""
    book, steps = topic.workbook(topic.standard()), []
    for name, new in changes.items():
        cells = book.named()[name].cells
        for place, number in zip(cells.places(), np.ravel(new).tolist(), strict=True):
            steps.append(["set_values", cells.sheet, address(*place), [[number]]])
    paths = [folder / "book.ods", folder / "book.xlsx"]
    saved = [folder / "ods.xlsx", folder / "xlsx.xlsx"]
    save(book, paths)
    work_in_calc([(a, [*steps, ["save", b]]) for a, b in zip(paths, saved, strict=True)], folder)
    expected = topic.workbook({name: np.array(new, dtype=float) for name, new in changes.items()})
    return expected, [stored_values(path) for path in saved]


@pytest.mark.parametrize("engine", [libreoffice, embedded, gnumeric])
def test_every_step_matches_the_reference(engine, tmp_path):
    rng = np.random.default_rng(1)
    books = [topic.workbook(topic.standard()) for topic in MODELS]
    if engine is libreoffice:
        books += [topic.workbook(topic.variant(rng)) for topic in MODELS]
    assert_recalculates(books, tmp_path, engine, absolute=1e-11)


@pytest.mark.parametrize(
    ("topic", "changes"),
    [
        (
            DESCENT,
            {"Line rates": [0.01, 0.12, 0.19], "Line w": -3, "Line run": 1, "Line step": 7}
            | {"Logistic rates": [0.01, 0.05, 0.3], "Logistic y": [1, 1, 0, 1, 0, 0]},
        ),
        (DESCENT, {"Line rates": [0, 0.2, 0.195], "Logistic rates": [0, 1e-4, 0.01]}),
        (BACKPROP, {"Rate": 0.004, "Target": -1, "Kernel": [1, -2, 2, 0.5], "Which": 6}),
        (
            KERNELS,
            {"Learn rate": 0.22, "Learn labels": [1, 1, 1, 0, 0, 0], "Learn step": 12}
            | {"Transfer frozen": 0, "Transfer from": 25, "Transfer step": 3},
        ),
        (KERNELS, {"Learn frozen": 1, "Learn weights": [0.5, -1], "Learn step": 0}),
    ],
)
def test_the_whole_run_follows_edits_to_the_saved_file(topic, changes, tmp_path):
    expected, results = after_editing(topic, changes, tmp_path)
    for found in results:
        assert differences(expected, found)[:5] == []
        assert differences(topic.workbook(topic.standard()), found)


@pytest.mark.parametrize(
    ("topic", "changes", "notes"),
    [
        (
            DESCENT,
            {"Line rates": [0.205, 1, 1000], "Logistic rates": [5, 50, 1000]},
            {("Line", 0): "Too large", ("Line", 2): "Far too large", ("Logistic", 2): "leaps"},
        ),
        (BACKPROP, {"Rate": 1000}, {("Backprop", 0): tiny_cnn.ROSE}),
        (
            KERNELS,
            {"Learn rate": 100, "Transfer rate": 100, "Transfer frozen": 0},
            {("Learn", 0): "too large"},
        ),
    ],
)
def test_the_largest_rate_gives_a_note_and_no_error(topic, changes, notes, tmp_path):
    expected, results = after_editing(topic, changes, tmp_path)
    for found in results:
        cells = [value for sheet in found.values() for value in sheet.values()]
        assert not any(str(value).startswith(("#", "Err:")) for value in cells)
        for (sheet, position), words in notes.items():
            remark = remark_blocks(expected, sheet)[position].cells
            assert words in found[remark.sheet][remark.bounds[:2]]


def test_every_variant_has_a_rate_too_small_right_and_too_large():
    for numbers, found in variants(DESCENT, 40):
        for fit in ("Line", "Logistic"):
            small, right, large = remarks(DESCENT, numbers, fit)
            assert (small, right) == (rate_verdict.TOO_SMALL, rate_verdict.ABOUT_RIGHT)
            assert large == (rate_verdict.RISES if fit == "Line" else rate_verdict.LEAPS)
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
        rate_verdict.STUCK: [0, 1e-12, 1e-300],
        rate_verdict.TOO_SMALL: [1e-6, 0.002, 0.01],
        rate_verdict.ABOUT_RIGHT: [0.02, 0.1, 0.18],
        rate_verdict.BOUNCES: [0.195, 0.199, 0.2],
        rate_verdict.RISES: [0.205, 0.208, 0.21],
        rate_verdict.STOPPED: [0.25, 1, 1000],
    }
    for verdict, rates in expected.items():
        assert remarks(DESCENT, {"Line rates": np.array(rates)}, "Line") == [verdict] * 3


@pytest.mark.parametrize("fit", ["Line", "Logistic"])
def test_every_verdict_is_true_of_its_loss_curve(fit):
    rng = np.random.default_rng(3)
    for rates in np.r_[0, np.geomspace(1e-5, 1000, 119)].reshape(-1, 3):
        book = DESCENT.workbook(DESCENT.variant(rng) | {f"{fit} rates": rates})
        runs = (book.named()[f"{fit} steps {part}"].values for part in ("loss", "w", "b"))
        for block, loss, w, b in zip(remark_blocks(book, fit), *runs, strict=True):
            turns = np.diff(w)[1:] * np.diff(w)[:-1] + np.diff(b)[1:] * np.diff(b)[:-1] < 0
            assert {
                rate_verdict.STUCK: np.ptp(loss) < 1e-5 * loss[0],
                rate_verdict.TOO_SMALL: (np.diff(loss) < 0).all() and not turns[-1],
                rate_verdict.ABOUT_RIGHT: np.ptp(loss[-3:]) < 1e-3 * loss[0],
                rate_verdict.BOUNCES: turns.any(),
                rate_verdict.RISES: loss[-1] > loss[0] and (np.diff(loss[-10:]) > 0).all(),
                rate_verdict.LEAPS: (np.diff(np.sign(np.diff(loss))) < 0).sum() > 1,
                rate_verdict.STOPPED: loss[-1] > 1e6,
            }[str(block.values)]


def test_each_error_is_drawn_from_the_line_to_its_point():
    book = DESCENT.workbook({"Line step": np.array(1)})  # w is 0.9 and b is 1.5
    sticks = book.sheet("Line").charts[1].series[-1]
    x, y = (block.values.reshape(5, 3) for block in (sticks.x, sticks.y))
    assert x.tolist() == [[n, n, ""] for n in range(-2, 3)]
    assert y[:, 0].tolist() == pytest.approx([-0.3, 0.6, 1.5, 2.4, 3.3])
    assert y[:, 1:].tolist() == [[n, ""] for n in (2, 5, 5, 9, 9)]


def test_a_starter_leaves_the_judging_to_the_pupil():
    for topic, task, sheet, answer in [
        (DESCENT, "Error", "Line", "Too small"),
        (DESCENT, "Error", "Logistic", "About right"),
        (BACKPROP, "Slope", "Backprop", "has fallen"),
        (BACKPROP, "Slope", "Vanishing", "at most 0.25"),
        (KERNELS, "Output", "Learn", "stripes"),
        (KERNELS, "Output", "Learn", "It has learnt"),
    ]:
        for undone in ((), (task,)):
            blocks = topic.workbook(topic.standard(), undone).sheet(sheet).blocks
            assert any(answer in str(block.values) for block in blocks) != bool(undone)
    rates = {"Line rates": np.array([0.002, 0.05, 1])}
    assert remarks(DESCENT, rates, "Line", ["Error"]) == ["", "", rate_verdict.STOPPED]


def test_the_remark_on_learning_is_about_the_step_shown():
    said = [remarks(KERNELS, {"Learn step": np.array(step)}, "Learn")[0] for step in (0, 3, 30)]
    assert said == [kernel_chart.NOT_BEGUN, kernel_chart.STILL_HIGH, kernel_chart.LEARNT]


def test_every_tiny_network_learns_and_agrees_with_a_nudge():
    for numbers, found in variants(BACKPROP, 25):
        assert found["New Loss"] < found["Loss"] / 2
        assert (found["Grad ReLU"] != found["Grad Output"]).sum() == 1
        assert found["Sigmoid gradients"][0] < 0.25**10 < 1 == found["ReLU gradients"][0]
        assert found["Sigmoid factors"].max() <= 0.25
        assert values(BACKPROP, numbers | {"Deep weight": np.array(2)})["ReLU gradients"][0] == 1024
        for which in range(1, 9):
            nudged = values(BACKPROP, numbers | {"Which": np.array(which)})
            assert nudged["Slope"] == pytest.approx(nudged["Formula"], abs=0.06)


def test_every_pair_of_kernels_becomes_stripe_detectors():
    for numbers, found in variants(KERNELS, 20):
        for job, classes in (("Learn", ["across", "down"]), ("Transfer", ["E", "m"])):
            losses, said = found[f"{job} losses"], found[f"{job} unseen says"]
            assert losses[-1] < losses[0] / 10
            assert remarks(KERNELS, numbers, job) == [kernel_chart.LEARNT]
            assert said.tolist() == [f"→ {word}" for word in np.repeat(classes, len(said) // 2)]
        for stripes in (found["Learn kernel 1 now"][0], found["Learn kernel 2 now"][0].T):
            assert np.ptp(stripes.mean(axis=1)) > 3 * np.ptp(stripes.mean(axis=0))
        assert (found["Transfer kernel 1 now"] == found["Learn kernel 1 now"]).all()
        assert found["New total"] > found["Total"] > 0
        frozen = numbers | {"Learn frozen": np.array(1)}
        assert (values(KERNELS, frozen)["Learn kernel 2 now"][0] == numbers["Learn kernel 2"]).all()
        for job in ("Learn", "Transfer"):
            assert remarks(KERNELS, frozen, job) == [kernel_chart.STILL_HIGH]
        swapped = values(KERNELS, numbers | {"Learn labels": 1 - numbers["Learn labels"]})
        assert (swapped["Learn unseen says"] != found["Learn unseen says"]).all()
