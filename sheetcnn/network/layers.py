"""The kinds of layer and the shapes they give. A layer's name is also its sheet's name."""

from dataclasses import dataclass
from math import prod
from typing import Literal

from sheetcnn.arrays import Shape, describe_shape
from sheetcnn.errors import SheetcnnError

Pair = tuple[int, int]  # down, across
PoolMode = Literal["max", "average"]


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
class Scale(Layer):
    """(x / divisor − mean) / std. The divisor brings pixels of 0 to 255 down to 0 to 1."""

    divisor: float = 255
    mean: tuple[float, ...] = (0,)  # each is one number, or one for each map or unit
    std: tuple[float, ...] = (1,)

    @property
    def normalises(self) -> bool:
        return any(self.mean) or set(self.std) != {1}

    def output_shape(self, shape: Shape) -> Shape:
        for key, numbers in (("mean", self.mean), ("std", self.std)):
            if len(numbers) not in (1, shape[0]):
                each = f", or {shape[0]}: one for each channel" if shape[0] > 1 else ""
                raise SheetcnnError(
                    f"The {key} of layer {self.name} has {len(numbers)} numbers. Give one{each}."
                )
        return shape

    def in_words(self) -> str:
        """Its steps, such as "divide by 255, subtract 0.5, then divide by 0.5"."""
        steps = [f"divide by {self.divisor:g}"] if self.divisor != 1 else []
        if any(self.mean):
            steps.append(f"subtract {_listed(self.mean)}")
        if set(self.std) != {1}:
            steps.append(f"divide by {_listed(self.std)}")
        *first, last = steps or ["divide by 1"]
        return f"{', '.join(first)}, then {last}" if first else last


def _listed(numbers: tuple[float, ...]) -> str:
    if len(numbers) > 3:
        return "a number for each channel"
    listed = ", ".join(f"{number:g}" for number in numbers)
    return listed if len(numbers) == 1 else f"({listed}) by channel"


@dataclass(frozen=True)
class Pad(Layer):
    """A border of zeros. A convolution's `padding` is this layer just before it."""

    top: int
    bottom: int
    left: int
    right: int

    def output_shape(self, shape: Shape) -> Shape:
        channels, height, width = self._maps(shape)
        return channels, self.top + height + self.bottom, self.left + width + self.right


def same_padding(name: str, shape: Shape, size: Pair, stride: Pair) -> Pad:
    """Zeros that make each side ⌈n / stride⌉; an odd one goes at the end, as in Keras and ONNX."""
    down, across = (
        max((-(-n // s) - 1) * s + k - n, 0)
        for n, k, s in zip(shape[-2:], size, stride, strict=True)
    )
    return Pad(name, down // 2, down - down // 2, across // 2, across - across // 2)


@dataclass(frozen=True)
class Weighted(Layer):
    """A layer with weights, which live on the sheet `weights_name`."""

    weights_name: str

    def weights_shape(self, shape: Shape) -> Shape:
        raise NotImplementedError


@dataclass(frozen=True)
class Convolution(Weighted):
    """Weights are (kernels, channels, rows, columns), and are not flipped."""

    kernels: int
    size: Pair
    stride: Pair = (1, 1)

    def output_shape(self, shape: Shape) -> Shape:
        return self.kernels, *self._slide(shape, "kernel", self.size, self.stride)

    def weights_shape(self, shape: Shape) -> Shape:
        return self.kernels, self._maps(shape)[0], *self.size


@dataclass(frozen=True)
class Dense(Weighted):
    """Weights are (units, inputs), so that z = Wx + b."""

    units: int

    def output_shape(self, shape: Shape) -> Shape:
        self._vector(shape)
        return (self.units,)

    def weights_shape(self, shape: Shape) -> Shape:
        return self.units, self._vector(shape)[0]


class Activation(Layer):
    """A layer that changes each number by itself."""


@dataclass(frozen=True)
class ReLU(Activation):
    """The larger of each number and zero."""


@dataclass(frozen=True)
class Sigmoid(Activation):
    """1 / (1 + e^−z), between 0 and 1."""


@dataclass(frozen=True)
class Tanh(Activation):
    """The hyperbolic tangent, between −1 and 1."""


@dataclass(frozen=True)
class Pool(Layer):
    mode: PoolMode = "max"
    size: Pair = (2, 2)
    stride: Pair = (2, 2)

    def output_shape(self, shape: Shape) -> Shape:
        return shape[0], *self._slide(shape, "pool window", self.size, self.stride)


@dataclass(frozen=True)
class GlobalPool(Layer):
    """One number for each whole map."""

    mode: PoolMode = "average"

    def output_shape(self, shape: Shape) -> Shape:
        return (self._maps(shape)[0],)


@dataclass(frozen=True)
class Flatten(Layer):
    """Map by map, row by row."""

    def output_shape(self, shape: Shape) -> Shape:
        return (prod(shape),)


@dataclass(frozen=True)
class Softmax(Layer):
    def output_shape(self, shape: Shape) -> Shape:
        return self._vector(shape)
