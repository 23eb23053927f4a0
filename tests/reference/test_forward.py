import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import correlate

from sheetcnn.errors import SheetcnnError
from sheetcnn.layers import kinds
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pool import Pool
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.layers.tanh import Tanh
from sheetcnn.network.model import Network, Weights
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reference.forward import forward, forward_batch, verdict
from tests.helpers.networks import random_network

pytestmark = pytest.mark.filterwarnings("error")


def convolution(shape, values, bias=None, stride=(1, 1)):
    layer = Convolution("Conv", "Kernels", len(values), values.shape[2:], stride)
    return Network("test", shape, (layer,), {"Conv": Weights(values, bias)})


def test_the_worked_dense_network():
    network = load_network("neuron")
    _, z1, a1, z2, output = forward(network, network.default_input)
    assert z1 == pytest.approx([1.16, 0.42, 0.62])
    assert a1 == pytest.approx([0.761, 0.603, 0.650], abs=5e-4)
    assert z2 == pytest.approx([1.11], abs=5e-3)
    assert verdict(network, output) == ("yes", pytest.approx(0.75225, abs=5e-6))


@pytest.mark.parametrize(("mode", "expected"), [("max", 7), ("average", 3.75)])
@pytest.mark.parametrize("kind", [Pool, GlobalPool])
def test_the_worked_pooling(kind, mode, expected):
    network = Network("test", (1, 2, 2), (kind("Pool", mode),))
    assert forward(network, np.array([[[3, 7], [0, 5]]]))[-1].item() == expected


@pytest.mark.parametrize("stride", [(1, 1), (2, 3)])
@pytest.mark.parametrize("shape", [(3, 9, 14), (2, 300, 210)])
def test_convolution_equals_scipy_exactly(shape, stride):
    rng = np.random.default_rng(0)
    pixels = rng.integers(0, 256, shape, dtype=np.uint8)
    kernels, bias = rng.integers(-9, 10, (4, shape[0], 3, 5)), rng.integers(-9, 10, 4)
    maps = np.array([correlate(pixels.astype(int), k, "valid", "direct")[0] for k in kernels])
    result = forward(convolution(shape, kernels, bias, stride), pixels)[-1]
    assert result.dtype == np.float64
    assert np.array_equal(result, maps[:, :: stride[0], :: stride[1]] + bias[:, None, None])


def test_a_large_picture_is_not_copied_once_for_each_kernel_cell():
    pixels = np.ones((1, 1000, 1000))
    tracemalloc.start()
    forward(convolution(pixels.shape, np.ones((1, 1, 9, 9))), pixels)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * pixels.nbytes


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(Sigmoid, [0, 0.5, 1]), (Tanh, [-1, 0, 1]), (Softmax, [0, 0, 1])],
)
def test_extreme_scores_do_not_overflow(kind, expected):
    network = Network("test", (3,), (kind("Last"),))
    assert forward(network, np.array([-1e308, 0, 1e308]))[-1].tolist() == expected


def test_numbers_past_a_float_are_refused_by_layer():
    with pytest.raises(SheetcnnError, match="layer Conv are too large"):
        forward(convolution((1, 1, 1), np.full((1, 1, 1, 1), 1e300)), np.full((1, 1, 1), 1e300))


def test_no_negative_zero_and_the_input_is_left_alone():
    pixels = np.array([[[-0.0, 0.0]]])
    network = Network("test", pixels.shape, (Flatten("Flatten"),))
    assert not np.signbit(forward(network, pixels)[-1]).any()
    assert np.signbit(pixels[0, 0, 0])


@pytest.mark.parametrize("seed", range(20))
def test_a_batch_equals_its_examples_one_by_one(seed):
    rng = np.random.default_rng(seed)
    network, first = random_network(rng)
    batch = np.stack([first, *rng.random((2, *first.shape))])
    together = forward_batch(network, batch)
    assert [values.shape[1:] for values in together] == network.shapes()
    for example, output in zip(batch, together[-1], strict=True):
        np.testing.assert_allclose(output, forward(network, example)[-1], atol=1e-12)


def test_random_networks_cover_every_kind_of_layer():
    networks = [random_network(np.random.default_rng(seed))[0] for seed in range(20)]
    assert {type(layer) for network in networks for layer in network.layers} == set(
        kinds().values()
    )


def test_wrong_input_and_missing_weights_are_refused():
    network = load_network("neuron")
    with pytest.raises(SheetcnnError, match="takes 3 numbers but was given 4"):
        forward(network, np.ones(4))
    with pytest.raises(SheetcnnError, match=r"Dense1 .* has no weights"):
        forward(replace(network, weights={}), np.ones(3))


def test_verdicts():
    neuron = load_network("neuron")
    assert verdict(neuron, np.array([0.25])) == ("no", 0.75)
    assert verdict(neuron, np.array([0.5])) == ("yes", 0.5)
    three = Network("test", (3,), (Softmax("Softmax"),), labels=("a", "b", "c"))
    assert verdict(three, np.array([0.2, 0.4, 0.4])) == ("b", 0.4)
    with pytest.raises(SheetcnnError, match="ends in maps"):
        verdict(load_network("filters"), np.ones((4, 7, 7)))
