"""Fewer greys make smaller numbers, and not another verdict."""

import numpy as np
import pytest

import sheetcnn
from sheetcnn.reference.forward import forward
from sheetcnn.scene.greys import for_levels


@pytest.mark.parametrize("name", ["apple", "digits", "lenet5", "detector"])
def test_the_same_picture_in_fewer_greys_gives_the_same_output(name):
    network = sheetcnn.load_network(name)
    few = np.random.default_rng(0).integers(0, 4, network.input_shape)
    *_, before, output = forward(for_levels(network, 4), few)
    *_, usual_before, usual = forward(network, few * 85)
    np.testing.assert_allclose(before, usual_before, atol=1e-9)
    np.testing.assert_allclose(output, usual, atol=1e-9)


@pytest.mark.parametrize(
    ("picture", "options", "label"),
    [
        ("seven", {}, "7"),
        ("seven", {"divide_by": 9}, "7"),
        ("three", {"network": "lenet5"}, "3"),
        ("apple", {"network": "apple"}, "apple"),
    ],
)
def test_ten_greys_are_enough(picture, options, label):
    (best,) = sheetcnn.predict(picture, levels=10, **options)
    assert (best.label, best.probability > 0.9) == (label, True)


def test_the_early_sheets_keep_whole_numbers():
    values = sheetcnn.show(network="apple", levels=10).values
    assert (values["Pool"] == sheetcnn.show(levels=10).values["Pool"]).all()


def test_none_is_the_same_as_leaving_an_option_out():
    assert sheetcnn.predict("seven", network=None, levels=None) == sheetcnn.predict("seven")
