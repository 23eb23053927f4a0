"""Convolution: a kernel slides over its input."""

from dataclasses import dataclass

from sheetcnn.arrays import Shape
from sheetcnn.layers.dense import plus_bias
from sheetcnn.network.layer import Pair, Weighted
from sheetcnn.spreadsheet.formula import Cells, Formula, Range, total
from sheetcnn.spreadsheet.functions import COLUMNS, OFFSET, ROWS, SUM, SUMPRODUCT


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


def convolution(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """Multiply the window under the kernel by the kernel, and add it all up, over every channel."""
    channels, height, width = kernels.shape[-3:]
    windows, kernel = source.window((height, width), stride), kernels.fixed().span(-2, -1)
    sums = total(
        SUMPRODUCT(windows[..., None, channel, :, :], kernel[..., channel, None, None])
        for channel in range(channels)
    )
    return plus_bias(sums, bias and bias.fixed()[..., None, None])


def convolution_back(spread: Cells, flipped: Cells) -> Formula:
    """The same sliding again: the flipped kernels over the gradient, spread out and padded."""
    return convolution(spread, flipped, None, (1, 1))


def convolution_learn(source: Cells, spread: Cells, size: Pair) -> Formula:
    """A weight's gradient: the inputs that it met, each times the gradient of what it made."""
    height, width = spread.shape[-2:]
    met = source.window((height, width))[..., None, :, : size[0], : size[1]]
    return SUMPRODUCT(met, spread.fixed().span(-2, -1)[..., None, None, None])


def convolution_learn_bias(gradient: Cells) -> Formula:
    return SUM(gradient.span(-2, -1))


def convolution_to_fill(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """One map's strided convolution, for pupils to fill. ROW() here would fail in Excel."""
    height, width = kernels.shape[-2:]
    rows, columns = source.window((height, width), stride).first.shape[-2:]
    corner = source[0, 0, 0].fixed()
    so_far = Range(corner, source[:, :rows, :columns])
    down, across = (ROWS(so_far) - 1) * stride[0], (COLUMNS(so_far) - 1) * stride[1]
    sums = SUMPRODUCT(OFFSET(corner, down, across, height, width), kernels.whole())
    return plus_bias(sums, bias and bias[0].fixed())
