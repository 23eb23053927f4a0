"""A network: its input, its layers and their weights."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sheetcnn.arrays import Array, Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.layer import Layer, Weighted
from sheetcnn.network.preparation import Preparation

INPUT = "Input"


@dataclass(frozen=True, eq=False)
class Weights:
    values: Array
    bias: Array | None = None  # one for each kernel or unit

    @property
    def count(self) -> int:
        return self.values.size + (0 if self.bias is None else self.bias.size)


@dataclass(frozen=True)
class Detection:
    """The last layer's maps are x, y, w, h, confidence and a probability for each label."""

    confidence: float = 0.5  # a box that scores less is dropped
    overlap: float = 0.3  # a box is suppressed when its IoU with a kept one is more than this


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    input_shape: Shape
    layers: tuple[Layer, ...]
    weights: Mapping[str, Weights] = field(default_factory=dict)  # by layer name
    labels: tuple[str, ...] = ()
    description: str = ""
    preparation: Preparation = field(default_factory=Preparation)
    default_input: str | Array | None = None  # a sample's name, a file or the numbers themselves
    detection: Detection | None = None
    divisor_is_given: bool = False  # by the user, so it is not adapted to the input's greys
    notes: tuple[str, ...] = ()  # what was chosen for the user, such as an ONNX model's scaling

    def shapes(self) -> list[Shape]:
        """The input's shape, then each layer's. A layer that does not fit is refused."""
        shapes = [self.input_shape]
        for layer in self.layers:
            shapes.append(layer.output_shape(shapes[-1]))
        return shapes

    @property
    def parameter_count(self) -> int:
        return sum(weights.count for weights in self.weights.values())

    def first(self, count: int) -> "Network":
        """The network cut short after `count` layers."""
        if count >= len(self.layers):
            return self
        layers = self.layers[:count]
        names = {layer.name for layer in layers}
        weights = {name: kept for name, kept in self.weights.items() if name in names}
        return replace(self, layers=layers, weights=weights, labels=(), detection=None)

    def stop_after(self, sheet: str) -> "Network":
        """The network up to the layer of this sheet. Weights, such as Kernel, stand for theirs."""
        names = [INPUT, *(layer.name for layer in self.layers)]
        counts = {name.casefold(): count for count, name in enumerate(names)}
        for count, layer in enumerate(self.layers, 1):
            if isinstance(layer, Weighted):
                counts[layer.weights_name.casefold()] = count
        if sheet.casefold() not in counts:
            raise SheetcnnError(f"There is no layer named {sheet}. Choose from {', '.join(names)}.")
        return self.first(counts[sheet.casefold()])
