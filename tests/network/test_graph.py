"""A layer with two inputs, defined here and nowhere else, works everywhere."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import sheetcnn
from sheetcnn.errors import SheetcnnError
from sheetcnn.layers import kinds
from sheetcnn.network.layer import Layer
from sheetcnn.reference import layers
from sheetcnn.reference.backward import backward
from sheetcnn.reference.forward import forward
from sheetcnn.reference.training import fit
from sheetcnn.scene.greys import for_levels
from sheetcnn.sheets.backward import backward_workbook, cell_count
from sheetcnn.sheets.forward import Scene
from sheetcnn.words import entry
from tests.helpers.applications import embedded, libreoffice
from tests.helpers.compare import assert_recalculates


@dataclass(frozen=True)
class Gate(Layer):
    """a × b + a, in which the two inputs cannot be swapped unnoticed."""

    kind = "gate"
    default_name = "Gate"
    input_count = 2

    def forward(self, cells):
        a, b = cells.sources
        return a * b + a

    def backward(self, cells):
        a, b = cells.sources
        return cells.gradient * (b + 1, a)[cells.which]


@layers.output.register
def gate(layer: Gate, a, b):
    return a * (b + 1)


@layers.input_gradient.register
def gate_back(layer: Gate, a, b, y, dy):
    return dy * (b + 1), dy * a


WORDS = {
    "summary": "Multiply and add.",
    "note": "{sources[0]} × {sources[1]} + {sources[0]}.",
    "back_summary": "Multiply by the slope.",
    "back_note": "{gradient} × the slope for {source}.",
}
# Input feeds two layers, Conv1 feeds two, and Gate3 takes one value twice.
FILE = """
format = 1
labels = ["a", "b"]
input = { size = 6 }
layer = [
  { kind = "convolution", weights = "0 1 0; 0.5 -1 0; 0 0.25 1", bias = 0.1, padding = "same" },
  { kind = "tanh" },
  { kind = "convolution", weights = "1 -0.5; 0.25 1", padding = "same", inputs = ["Input"] },
  { kind = "gate", inputs = ["Conv2", "tanh"] },
  { kind = "gate", inputs = ["Conv1", "Gate1"] },
  { kind = "pool", size = 3 },
  { kind = "gate", inputs = ["Pool", "Pool"] },
  { kind = "flatten" },
  { kind = "dense", weights = "0.1 -0.2 0.3 0.1; -0.1 0.2 0.1 0", bias = [0, 0.5] },
  { kind = "softmax" },
]
"""
PIXELS, TARGET = np.random.default_rng(0).random((1, 6, 6)), np.array([0.0, 1.0])


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setitem(kinds(), "gate", Gate)
    monkeypatch.setitem(entry("layers"), "gate", WORDS)

    def write_and_load(old="", new=""):
        (tmp_path / "gated.toml").write_text(FILE.replace(old, new))
        return sheetcnn.load_network(tmp_path / "gated.toml")

    return write_and_load


def by_name(network, pixels=PIXELS):
    names = ["Input", *(layer.name for layer in network.layers)]
    return dict(zip(names, forward(network, pixels), strict=True))


def test_each_layer_reads_the_inputs_that_it_names(load):
    values = by_name(load())
    np.testing.assert_array_equal(values["Padded2"][:, :6, :6], PIXELS)
    np.testing.assert_allclose(values["Gate1"], values["Conv2"] * (values["Tanh"] + 1))
    np.testing.assert_allclose(values["Gate2"], values["Conv1"] * (values["Gate1"] + 1))


def test_gradients_equal_finite_differences(load):
    network, pixels = load(), PIXELS.copy()
    found = backward(network, forward(network, pixels), TARGET)
    pairs = [(part.values, found.weights[name].values) for name, part in network.weights.items()]
    for array, slopes in [(pixels, found.values[0]), *pairs]:
        for place in np.ndindex(array.shape):
            start, losses = array[place], []
            for nudge in (1e-6, -1e-6, 0):
                array[place] = start + nudge
                losses.append(-np.log(forward(network, pixels)[-1][1]))
            assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(slopes[place], 1e-5, 1e-8)
        assert np.abs(slopes).max() > 0.01


@pytest.mark.parametrize("engine", [embedded, libreoffice])
def test_the_sheets_recalculate_forward_and_backward(load, engine, tmp_path):
    network = load()
    book = backward_workbook(Scene(network, PIXELS, typed=True), TARGET, 0.1)
    assert {"Via Tanh", "Via Gate2 1", "Via Gate3 2", "Grad Conv1"} <= book.named().keys()
    assert_recalculates([book], tmp_path, engine)
    shown = [
        block for name, block in book.named().items() if not name.startswith(("Trace", "Loss"))
    ]
    assert cell_count(network) == pytest.approx(sum(block.values.size for block in shown), rel=0.2)


def test_it_learns_on_every_branch(load):
    pixels = np.random.default_rng(1).random((64, 1, 6, 6))
    targets = np.eye(2)[np.arange(64) % 2]
    pixels[::2, :, :3] *= 0.2
    for start in (load(), replace(load(), weights={})):
        trained, losses = fit(start, lambda rng: (pixels, targets), epochs=150, rate=0.03)
        assert losses[-1] < 0.1  # guessing gives 0.69
        for name, before in start.weights.items():
            assert (trained.weights[name].values != before.values).all()


def test_stopping_keeps_only_what_leads_there(load):
    short = load().stop_after("Conv2")
    assert [layer.name for layer in short.layers] == ["Padded2", "Conv2"]
    np.testing.assert_array_equal(forward(short, PIXELS)[-1], by_name(load())["Conv2"])


def test_its_file_is_saved_and_read_again(load, tmp_path):
    sheetcnn.save_network(load(), tmp_path / "again.toml")
    assert sheetcnn.load_network(tmp_path / "again.toml").layers == load().layers


def test_fewer_greys_reach_every_branch(load):
    network = load()
    dimmer = forward(for_levels(network, 10), PIXELS * 9 / 255)[-1]
    np.testing.assert_allclose(dimmer, forward(network, PIXELS)[-1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"tanh"]', '"Pool"]', "Gate1 takes 'Pool', but no layer before it"),
        ('"tanh"]', '"Gate1"]', "Gate1 takes 'Gate1', but no layer before it"),
        ('["Conv2", "tanh"]', '["Conv2", "Conv1"]', "Tanh does not lead to the last layer"),
        ('["Conv2", "tanh"]', '["Conv2"]', "List 2 under inputs"),
        ('["Input"]', '["Input", "Tanh"]', "List 1 under inputs"),
        ('["Pool", "Pool"]', '["Pool", "Tanh"]', "one shape but gets 2×2 and 6×6"),
        ('["Input"]', "[]", r"layer\[3\].inputs is \[\]"),
        ('["Input"]', '"Input"', "a list of texts"),
    ],
)
def test_a_wrong_graph_is_refused(load, old, new, message):
    with pytest.raises(SheetcnnError, match=f"gated.toml.*{message}"):
        load(old, new)
