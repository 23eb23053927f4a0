from dataclasses import replace

import numpy as np
import pytest

from sheetcnn.drawings.fruit import fruit_set
from sheetcnn.errors import SheetcnnError
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.network.model import Network
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reading.pictures.pixels import prepare
from sheetcnn.reference.augment import distort
from sheetcnn.reference.forward import forward
from sheetcnn.reference.losses import log_loss
from sheetcnn.reference.training import accuracy, fit

SPOTTER = Network("spotter", (1, 4, 4), (Convolution("Conv", "Kernels", 2, (1, 1)), Sigmoid("Out")))


def spots(rng):
    inputs = rng.integers(0, 2, (64, 1, 4, 4))
    return inputs, np.concatenate([inputs, 1 - inputs], axis=1)


def test_learns_from_unscaled_pixels():
    network = replace(load_network("apple"), weights={})
    pixels, classes = fruit_set(300, seed=5, prepare=prepare)
    shown = pixels[:200], np.eye(2)[classes[:200]]
    trained, losses = fit(network, lambda _: shown, epochs=80, rate=0.02)
    assert losses[0] < 1.5
    assert accuracy(trained, pixels[200:], classes[200:]) >= 0.85


def test_fresh_examples_and_a_loss_of_ones_own():
    def first_map_only(logits, targets):
        total, gradient = log_loss(logits[:, :1], targets[:, :1])
        return total, np.concatenate([gradient, 0 * gradient], axis=1)

    seen = []
    trained, losses = fit(
        SPOTTER, spots, epochs=60, rate=0.5, loss=first_map_only, progress=seen.append
    )
    assert [(epoch.number, epoch.loss) for epoch in seen] == list(enumerate(losses, 1))
    assert np.abs(forward(trained, np.eye(4)[None])[-1][0] - np.eye(4)).max() < 0.05
    at_first = seen[0].network.weights["Conv"].bias[1]
    assert trained.weights["Conv"].bias[1] == pytest.approx(at_first, abs=1e-4)


def test_the_seed_decides_the_run():
    first, again, other = (fit(SPOTTER, spots, epochs=2, seed=seed)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_nothing_to_learn_and_overflow_are_refused():
    with pytest.raises(SheetcnnError, match="no weights to learn"):
        fit(SPOTTER, spots, epochs=1, frozen={"Conv"})
    with pytest.raises(SheetcnnError, match="overflowed"):
        fit(SPOTTER, spots, epochs=5, rate=1e39)


def test_distortion_moves_the_ink_but_keeps_it():
    pictures = np.zeros((200, 2, 20, 30))
    pictures[:, 1, 7:13, 11:19] = 255
    rng = np.random.default_rng(0)
    np.testing.assert_allclose(distort(pictures, rng, strength=0), pictures, atol=0.01)
    bent = distort(pictures, rng)
    assert not bent[:, 0].any()
    assert bent.mean() == pytest.approx(pictures.mean(), rel=0.1)
    assert len({picture.tobytes() for picture in bent}) == 200
