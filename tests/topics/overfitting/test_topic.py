"""The workbook on overfitting: true after any switch, and teaching its point to everyone."""

from itertools import product

import numpy as np
import pytest

from sheetcnn.reference.overfitting import Labelled, train_neuron
from sheetcnn.spreadsheet.addresses import address
from sheetcnn.spreadsheet.dialects import EXCEL, spell_all
from sheetcnn.spreadsheet.write import save
from sheetcnn.topics.overfitting.experiment import MASKS, labels, run
from sheetcnn.topics.topic import as_numbers
from tests.helpers.applications import by_place, embedded, work_in_calc
from tests.helpers.compare import assert_recalculates, differences
from tests.helpers.packs import built_in_lesson
from tests.helpers.topics import figure_texts, variants

TOPIC = built_in_lesson("overfitting").topic
SWITCHES = "Pictures used", "Augmentation", "Dropout"


def switched(numbers, *settings):
    return numbers | as_numbers(dict(zip(SWITCHES, settings, strict=True)))


def test_calc_follows_every_switch_in_both_formats(tmp_path):
    numbers = TOPIC.variant(np.random.default_rng(5))
    book, cases = TOPIC.workbook(numbers), [(48, 0, 0), (12, 1, 0), (12, 0, 1), (9, 1, 1)]
    cases.append((12, 0, 0))
    cells = [address(*book.named()[name].cells.places()[0]) for name in SWITCHES]
    steps, paths = [], [tmp_path / "book.ods", tmp_path / "book.xlsx"]
    for case in cases:
        steps += [["set_values", "Curves", at, [[x]]] for at, x in zip(cells, case, strict=True)]
        steps.append(["all_values"])
    save(book, paths)
    for results in work_in_calc([(path, steps) for path in paths]):
        for case, found in zip(cases, map(by_place, filter(None, results)), strict=True):
            assert differences(TOPIC.workbook(switched(numbers, *case)), found)[:5] == []
            assert bool(differences(book, found)) == (case != (12, 0, 0))


def test_the_embedded_engine_matches_the_reference(tmp_path):
    book = TOPIC.workbook(switched(TOPIC.standard(), 20, 1, 1))
    assert_recalculates([book], tmp_path, embedded, endings=("xlsx",))


def test_long_training_reaches_the_least_squares_weights():
    pictures = TOPIC.standard()["Training pictures"]
    data = Labelled(pictures, labels(48))
    best = np.linalg.lstsq(pictures.reshape(48, 16), data.labels)[0]
    assert train_neuron(data, data, 0.5, 2000).weights[-1].ravel() == pytest.approx(best)


def test_the_masks_drop_a_quarter_and_keep_the_average():
    assert np.unique(MASKS) == pytest.approx([0, 4 / 3])
    assert MASKS.mean() == pytest.approx(1, abs=0.03)


def unevenness(history):
    """How much the last weights differ within their rows, for their size."""
    weights = history.weights[-1]
    return weights.var(axis=1).mean() / weights.var()


def test_everyones_curves_part_and_each_remedy_does_what_the_page_says():
    stops = set()
    for seed in range(120):
        numbers = TOPIC.variant(np.random.default_rng(seed))
        plain = run(numbers)
        training, validation = plain.training_loss, plain.validation_loss
        assert training[0] == validation[0] == 1 == validation.max()
        assert (np.diff(training) < 0).all()
        (stop,) = np.flatnonzero(validation.round(3) == validation.round(3).min())
        assert 0 < stop < 9  # the page without laptops prints steps 0 to 9
        assert validation[-1] > max(1.3 * validation[stop], 10 * training[-1])
        stops.add(stop)
        more, augmented, dropped = (
            run(switched(numbers, *case)) for case in [(48, 0, 0), (12, 1, 0), (12, 0, 1)]
        )
        for cured in (more, augmented, dropped):
            assert cured.validation_loss[-1] < 0.8 * validation[-1]
            assert cured.training_loss[-1] > 2 * training[-1]
        assert unevenness(augmented) < unevenness(plain) / 2
        assert (np.diff(dropped.training_loss) > 0.01).sum() > 5
    assert len(stops) > 3


def test_no_setting_makes_the_loss_explode():
    for seed, case in product(range(10), product((8, 16, 48), (0, 1), (0, 1))):
        numbers = switched(TOPIC.variant(np.random.default_rng(seed)), *case)
        assert run(numbers).validation_loss.max() < 3


def test_the_practice_numbers_show_a_wrong_formula_up():
    for _, found in variants(TOPIC, 10):
        for label in (1, -1):
            assert set(found["Wrong"][found["Label"] == label]) == {0, 1}
        assert (found["Mirror"] != found["Picture"]).all()
        assert found["Chance"] != 0.5


def test_the_workbook_is_small_and_no_other_formula_is_like_a_tasks():
    blocks = TOPIC.workbook(TOPIC.standard()).blocks()
    blocks = [block for block in blocks if block.formula is not None]
    assert sum(block.cells.rows.size for block in blocks) < 5000
    for name, sign in {"Wrong": ">0", "Mirror": "INDEX", "Dropped": "/(1-"}.items():
        holders = [b.name for b in blocks if sign in spell_all(b.formula, EXCEL, b.cells)[0]]
        assert holders == [name]


def test_the_dropout_figure_doubles_what_its_mask_keeps():
    first, *_ = figure_texts("dropout-figure")
    assert "".join(text for text in first if text.isdigit()) == "3142" + "1001" + "6004"
