"""Padding: a border of zeros."""

from dataclasses import dataclass

from sheetcnn.arrays import Shape
from sheetcnn.network.layer import Layer, Pair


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
