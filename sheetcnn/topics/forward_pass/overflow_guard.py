"""Sigmoids written as in a textbook, for a lesson whose numbers are far from overflowing."""

from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.layers.sigmoid import Sigmoid, plain_sigmoid
from sheetcnn.network.cells import ForwardCells
from sheetcnn.network.model import Network
from sheetcnn.reference.forward import forward
from sheetcnn.spreadsheet.formula import Formula

_LARGEST = 50  # well short of where EXP overflows, since pupils' variants differ


class _PlainSigmoid(Sigmoid):
    def forward(self, cells: ForwardCells) -> Formula:
        return plain_sigmoid(cells.source)


def without_guards(network: Network, pixels: Array) -> Network:
    """The network with plain sigmoids, unless these pixels give it large numbers."""
    if any(np.abs(values).max() > _LARGEST for values in forward(network, pixels)):
        return network
    layers = (
        _PlainSigmoid(layer.name, inputs=layer.inputs) if isinstance(layer, Sigmoid) else layer
        for layer in network.layers
    )
    return replace(network, layers=tuple(layers))
