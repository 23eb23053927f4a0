import numpy as np

from sheetcnn.drawings.digits import draw_digit
from sheetcnn.drawings.fruit import fruit_set
from sheetcnn.network.preparation import Preparation
from sheetcnn.reading.pictures.pixels import prepare, read_pixels


def test_the_fruit_set_is_seeded_and_balanced():
    pixels, labels = fruit_set(10, 1, prepare=prepare)
    assert pixels.shape == (10, 1, 12, 12) and labels.sum() == 5
    assert (pixels == fruit_set(10, 1, prepare=prepare)[0]).all() and (
        pixels != fruit_set(10, 2, prepare=prepare)[0]
    ).any()


def test_the_digits_all_differ():
    assert len({draw_digit(d, np.random.default_rng(0)).tobytes() for d in range(10)}) == 10


def test_the_apple_darkens_on_its_left_and_lightens_on_its_right():
    [apple] = read_pixels("apple", Preparation())
    change = apple[5:8, 2:] - apple[5:8, :-2]
    assert change[:, :2].max() < -100 and change[:, -2:].min() > 100
