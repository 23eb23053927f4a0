"""What every layer has. A layer's name is also its sheet's name."""

from dataclasses import dataclass
from math import prod

from sheetcnn.arrays import Shape, describe_shape
from sheetcnn.errors import SheetcnnError

Pair = tuple[int, int]  # down, across


@dataclass(frozen=True)
class Layer:
    name: str

    def output_shape(self, shape: Shape) -> Shape:
        return shape

    def _maps(self, shape: Shape) -> Shape:
        if len(shape) != 3:
            raise SheetcnnError(
                f"Layer {self.name} needs maps (rows × columns) but gets a vector of "
                f"{describe_shape(shape)}. Move it before the flatten or dense layer."
            )
        return shape

    def _vector(self, shape: Shape) -> Shape:
        if len(shape) != 1:
            raise SheetcnnError(
                f"Layer {self.name} needs a vector of {prod(shape)} but gets maps of "
                f"{describe_shape(shape)}. Put a flatten layer before it."
            )
        return shape

    def _slide(self, shape: Shape, what: str, size: Pair, stride: Pair) -> Pair:
        """How many places a window takes down and across; a leftover edge is dropped."""
        _, height, width = self._maps(shape)
        if size[0] > height or size[1] > width:
            raise SheetcnnError(
                f"The {describe_shape(size)} {what} of layer {self.name} is larger than its "
                f"{height}×{width} input. Use a smaller {what}, a larger picture or padding."
            )
        return (height - size[0]) // stride[0] + 1, (width - size[1]) // stride[1] + 1


@dataclass(frozen=True)
class Weighted(Layer):
    """A layer with weights, which live on the sheet `weights_name`."""

    weights_name: str

    def weights_shape(self, shape: Shape) -> Shape:
        raise NotImplementedError


class Activation(Layer):
    """A layer that changes each number by itself."""
