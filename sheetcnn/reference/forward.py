"""Run a network from its input to its verdict."""

import numpy as np

from sheetcnn.arrays import Array, describe_shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.layer import Layer, Weighted
from sheetcnn.network.model import Network, Weights
from sheetcnn.reference import layers


def forward(network: Network, values: Array) -> list[Array]:
    """One input, then each layer's output, in float64."""
    with np.errstate(all="ignore"):
        batches = forward_batch(network, np.asarray(values, dtype=np.float64)[None])
    for layer, batch in zip(network.layers, batches[1:], strict=True):
        if not np.isfinite(batch).all():
            raise SheetcnnError(
                f"The numbers in layer {layer.name} are too large for a spreadsheet. "
                "Use smaller weights."
            )
        batch += 0.0  # −0 would be printed with its sign
    return [batch[0] for batch in batches]


def forward_batch(network: Network, batch: Array) -> list[Array]:
    """A batch of inputs, then each layer's outputs. Float32 inputs and weights stay float32."""
    if batch.shape[1:] != network.input_shape:
        raise SheetcnnError(
            f"The network {network.name} takes {describe_shape(network.input_shape)} numbers but "
            f"was given {describe_shape(batch.shape[1:])}. Use an input of the right size."
        )
    network.shapes()
    values = [batch.astype(batch.dtype if batch.dtype.kind == "f" else np.float64)]
    for layer, sources in network.links():
        inputs = [values[source] for source in sources]
        values.append(layers.output(layer, *inputs, *weights_of(network, layer)))
    return values


def weights_of(network: Network, layer: Layer) -> tuple[Weights, ...]:
    """What a layer's rules take after their arrays: its weights, or nothing."""
    if not isinstance(layer, Weighted):
        return ()
    if layer.name not in network.weights:
        raise SheetcnnError(
            f"Layer {layer.name} of the network {network.name} has no weights yet. "
            "Type them into its file, or learn them with sheetcnn train."
        )
    return (network.weights[layer.name],)


def verdict(network: Network, output: Array) -> tuple[str, float]:
    """The first label with the largest output, and that output. Unlabelled ones count from 0.

    A lone sigmoid output is the probability of the second label, which wins from 0.5 upwards.
    """
    if output.ndim != 1:
        raise SheetcnnError(
            f"The network {network.name} ends in maps, so it gives no verdict. "
            "Use a network that ends in a dense layer, such as apple or digits."
        )
    if len(output) == 1 and len(network.labels) != 1 and network.is_yes_or_no:
        output = np.array([1 - output[0], output[0]])
        winner = int(output[1] >= 0.5)
    else:
        winner = int(output.argmax())
    return network.labels[winner] if network.labels else str(winner), float(output[winner])
