"""What random networks leave out: the default slope, the kink, and slopes as users give them."""

from pathlib import Path

import numpy as np
import pytest

from sheetcnn.errors import SheetcnnError
from sheetcnn.layers.leaky_relu import LeakyReLU
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reference.layers import input_gradients, output
from sheetcnn.toml_table import Table
from tests.helpers.onnx_models import Graph


def test_zero_takes_the_slope_of_the_negative_side() -> None:
    layer, x = LeakyReLU("Leaky", 0.25), np.array([[-2, 0, 3]], np.float32)
    y = output(layer, x)
    (dx,) = input_gradients(layer, x, y, np.full_like(x, 4))
    assert (y.tolist(), dx.tolist()) == ([[-0.5, 0, 3]], [[1, 1, 4]])
    assert y.dtype == dx.dtype == np.float32


def test_the_slope_has_a_default() -> None:
    assert LeakyReLU.read_settings(Table({}, "net.toml"), ()) == {"slope": 0.01}


@pytest.mark.parametrize("slope", ["0.1", True, np.nan, np.inf])
def test_a_slope_that_is_no_number_is_refused(slope: object) -> None:
    with pytest.raises(SheetcnnError, match=r"slope is .* Change it to a number"):
        LeakyReLU.read_settings(Table({"slope": slope}, "net.toml"), ())


@pytest.mark.parametrize("given", [{}, {"alpha": 0.1}, {"alpha": -0.3}, {"alpha": 1 / 1024}])
def test_an_imported_slope_is_as_it_was_typed(given: dict[str, float], tmp_path: Path) -> None:
    g = Graph(tmp_path, 1, 5, 5)
    network = g.add("Conv", g.random(4, 1, 2, 2)).add("LeakyRelu", **given).check()
    assert network.layers[-1].settings() == {"slope": given.get("alpha", 0.01)}


@pytest.mark.parametrize("alpha", [np.nan, np.inf])
def test_an_imported_slope_must_be_finite(alpha: float, tmp_path: Path) -> None:
    path = Graph(tmp_path, 1, 5, 5).add("LeakyRelu", alpha=alpha).save()
    with pytest.raises(SheetcnnError, match=f"has alpha = {alpha}"):
        load_network(path)
