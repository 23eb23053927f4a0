"""A table of layers can be filled in from only what it prints, whatever the network."""

import re
from math import prod
from types import SimpleNamespace

import numpy as np
import pytest

from sheetcnn.exercises.base import Context
from sheetcnn.exercises.facts import Facts
from sheetcnn.layers.dense import Dense
from sheetcnn.lessons.script import read_item
from sheetcnn.network.model import Network, Weights
from sheetcnn.paper.elements import Blanks
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.spreadsheet.dialects import CALC
from sheetcnn.toml_table import Table
from tests.helpers.networks import random_network
from tests.helpers.packs import built_in_lesson

WORDS = built_in_lesson("convolution").words


def table_of(network):
    facts = Facts(SimpleNamespace(network=network), {}, CALC, {})
    item = read_item(Table({"kind": "layers", "text": "Count.", "total": "All"}, "test"))
    return item.make(Context(facts, np.random.default_rng(0), WORDS))


def numbers(pattern, text, default=None):
    found = re.search(pattern, text.replace("\u00a0", " "))
    return [int(each) for each in re.findall(r"\d+", found[0])] if found else default


def worked_out(does, size):
    """A layer's size and weights, as a pupil finds them. Maps are rows, columns and their count."""
    if "a scale and a shift" in does:
        return size, 2 * size[-1]
    bias = "a bias each" in does
    if units := numbers(r"sums: \d+", does):
        return units, units[0] * (prod(size) + bias)
    if "one list" in does or "of each map" in does:
        return [prod(size)] if "one list" in does else size[-1:], 0
    if zeros := numbers(r"added: \d+; columns: \d+", does):
        return [size[0] + zeros[0], size[1] + zeros[1], size[2]], 0
    if not (window := numbers(r"\d+×\d+", does)):
        return size, 0
    padding = np.reshape(numbers(r"\(rows.*\)", does, [0] * 4), (2, 2))
    spans = numbers(r"cover \d+×\d+", does, window)
    strides, sides = (numbers(r"stride [\d×]+", does) * 2)[:2], []
    for side, more, span, stride in zip(size, padding, spans, strides, strict=False):
        room = side + sum(more) - span
        rounded_up = -(-room // stride)
        inside = rounded_up * stride < side + more[0]
        sides.append(1 + (rounded_up if "rounding up" in does and inside else room // stride))
    if not (kernels := numbers(r"kernels: \d+", does)):
        return [*sides, size[2]], 0
    (maps,) = numbers(r"reading \d+", does, size[2:])
    return [*sides, *kernels], kernels[0] * (prod(window) * maps + bias)


def size_in(cell):
    size = [int(side) for side in cell.value.replace(",", "").split("×")]
    return [*size, 1] if len(size) == 2 else size


def assert_follows(network):
    exercise = table_of(network)
    first, *rows = exercise.body[0].rows
    sizes, total = {first[0]: size_in(first[2])}, 0
    for name, does, size, _, weights in rows:
        source = re.match(r"on ([^:,]+)[^:]*: (.*)", does)
        before = sizes[source[1]] if source else [*sizes.values()][-1]
        sizes[name], count = worked_out(source[2] if source else does, before)
        printed = int(weights.value.replace(",", "")) if weights != "–" else 0
        assert (does, size_in(size), printed) == (does, sizes[name], count)
        total += count
    if isinstance(exercise.body[-1], Blanks):
        assert exercise.body[-1].boxes[0].entry.value.replace(",", "") == str(total)
    return " ".join(row[1] for row in rows)


def test_a_residual_network_names_the_branches_that_it_adds():
    assert "on BatchNorm4, Pool2: add" in assert_follows(load_network("things"))
    assert table_of(load_network("things")).body[-1].boxes[0].entry.value == "24,982"


def test_random_networks():
    said = " ".join(assert_follows(random_network(np.random.default_rng(n))[0]) for n in range(150))
    assert all(part in said for part in ("cover", "reading", "padding", "rounding", "shift"))


@pytest.mark.parametrize(("count", "has_total"), [(23, True), (24, False)])
def test_a_table_that_is_cut_short_asks_for_no_total(count, has_total):
    layers = tuple(Dense(f"Dense{n}", f"Weights{n}", 1) for n in range(count))
    weights = {layer.name: Weights(np.ones((1, 1))) for layer in layers}
    assert (
        isinstance(table_of(Network("deep", (1,), layers, weights)).body[-1], Blanks) == has_total
    )
