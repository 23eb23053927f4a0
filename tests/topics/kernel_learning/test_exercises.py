"""The figures on learning kernels show what their words say."""

import numpy as np

from tests.helpers.topics import figure_texts


def test_the_examples_kernels_become_the_two_diagonals():
    numbers = figure_texts("learnt-figure")[-1][-36:]
    positive = np.reshape([not text.startswith("−") for text in numbers], (2, 2, 3, 3))
    diagonals = [np.eye(3), np.eye(3)[::-1]]
    assert (positive[:, 1] == diagonals).all()
    assert (positive[:, 0] != diagonals).any(axis=(1, 2)).all()


def test_the_training_pictures_have_their_labels():
    assert figure_texts("training-figure") == [["across"] * 3 + ["down"] * 3]
    assert figure_texts("training-figure", sheet="Transfer") == [["E", "E", "m", "m"]]
