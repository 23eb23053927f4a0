"""The lesson on depth: its sheets are true, and so is what it says of real networks."""

import numpy as np
import pytest

from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reference.depth import jumps_and_fields, lit_cells, tanh_chain
from sheetcnn.topics.depth.field import PIXELS, stack_of
from tests.helpers import topics
from tests.helpers.applications import embedded, libreoffice
from tests.helpers.compare import assert_recalculates
from tests.helpers.packs import built_in_lesson
from tests.helpers.topics import figure_texts, values, variants

LESSON = built_in_lesson("depth")
TOPIC = LESSON.topic


@pytest.mark.parametrize("engine", [libreoffice, embedded])
def test_every_sheet_matches_the_reference(engine, tmp_path):
    rng = np.random.default_rng(2)
    widest = {"Windows": np.full(5, 7), "Strides": np.full(5, 3)}
    own = TOPIC.variant(rng) | {"Pixels": rng.integers(0, 10, PIXELS)}
    books = [TOPIC.workbook(numbers) for numbers in (own, widest)]
    assert_recalculates(books, tmp_path, engine, absolute=1e-11)


def test_lighting_one_pixel_shows_the_field_and_the_jump():
    fields = set()
    for numbers, found in variants(TOPIC, 12):
        lit = np.array([lit_cells(stack_of(numbers), row)[-1, :2] for row in np.eye(PIXELS)])
        first, second = (np.flatnonzero(cell) + 1 for cell in lit.T)
        r, j = found["Field"][-1], found["Jump"][-1]
        assert first.tolist() == list(range(1, r + 1))
        assert second[-1] == r + j < PIXELS
        assert not found["Lit"][-1, :2].any()
        fields.add(r)
    assert len(fields) > 4


@pytest.mark.parametrize("skip", [False, True])
def test_the_gradient_agrees_with_a_nudge(skip):
    weights = np.array([0.3, 0.9, 0.5, 0.7])
    low, high = (tanh_chain(0.8 + h, weights, skip)[0][-1] for h in (-1e-6, 1e-6))
    assert tanh_chain(0.8, weights, skip)[2][0] == pytest.approx((high - low) / 2e-6)


def test_only_the_plain_chain_loses_its_gradient():
    for numbers, found in variants(TOPIC, 25):
        assert found["Plain gradients"][0] < 0.02 and 1 < found["Residual gradients"][0] < 10
        weights = np.where(np.arange(10) == 4, 0.001, numbers["Chain weights"])
        off = values(TOPIC, numbers | {"Chain weights": weights})
        assert off["Plain gradients"][0] < found["Plain gradients"][0] / 10
        assert off["Residual gradients"][0] > 1
    assert TOPIC.blocks({})["Chain weights"].cells.places()[4] == (10, 1)  # B11, on the page


def test_the_famous_networks_add_up_to_their_published_sizes():
    found = values(TOPIC, {})
    # Keras lists VGG-16's, and torchvision ResNet-34's. AlexNet's is for the undivided network.
    totals = {"LeNet": 61_706, "AlexNet": 62_378_344, "VGG": 138_357_544, "ResNet": 21_797_672}
    assert {name: found[f"{name} total"] for name in totals} == totals
    assert load_network("lenet5").parameter_count == totals["LeNet"]
    assert min(found[f"{name} share"] for name in ("LeNet", "AlexNet", "VGG")) > 0.85
    assert topics.says(TOPIC, "Famous", "2015   34") and topics.says(TOPIC, "Famous", "2014   16")


def rows_of(start):
    items = (item for section in LESSON.script.section for item in section.item)
    return next(item.rows for item in items if item.text.startswith(start))


def test_the_papers_largest_layers_are_the_sheets():
    found = values(TOPIC, {})
    for name, _, given, _ in rows_of("Count the largest"):
        k, c, e, n = map(int, given.split(","))
        assert (k * k * c + e) * n == found[f"{name.split('-')[0]} largest"]


def test_the_homeworks_fields_are_the_references():
    rows = [[int(cell.strip("?")) for cell in row[1:]] for row in rows_of("These are AlexNet")]
    found = np.transpose(jumps_and_fields([row[:2] for row in rows]))
    assert found[1:].tolist() == [row[2:] for row in rows]


def test_the_figures_show_fields_that_grow():
    (texts,) = figure_texts("features-figure")
    assert [text.split("sees ")[1] for text in texts if "sees" in text] == [
        "5×5 pixels.",
        "10×10 pixels.",
        "all 32×32.",
    ]
    assert "j = 2, r = 8" in [" ".join(text.split()) for text in figure_texts("field-figure")[-1]]
