"""Convolution: a kernel slides over its input."""

from dataclasses import dataclass
from math import ceil, prod
from typing import Any

from sheetcnn.arrays import Shape
from sheetcnn.layers.dense import plus_bias
from sheetcnn.layers.pad import SIDES, Pad, read_sides, same_padding
from sheetcnn.limits import MAX_CELLS
from sheetcnn.network.cells import BackwardCells, ForwardCells, Operands, Rule, Working
from sheetcnn.network.layer import Layer, Pair, Sliding, Weighted, read_pair
from sheetcnn.spreadsheet.formula import Cells, Formula, Range, total
from sheetcnn.spreadsheet.functions import COLUMNS, OFFSET, ROWS, SUM, SUMPRODUCT
from sheetcnn.toml_table import Table

MAPS_IN_A_FORMULA = 64  # so many SUMPRODUCTs fit Excel's longest formula


@dataclass(frozen=True)
class Convolution(Weighted, Sliding):
    """Weights are (kernels, channels, rows, columns), and are not flipped."""

    kernels: int
    size: Pair
    stride: Pair = (1, 1)

    kind = "convolution"
    default_name = "Conv"
    default_weights_name = "Kernels"
    proportional = True
    slides_kernels = True

    @classmethod
    def read_settings(cls, table: Table, weights: Shape) -> dict[str, Any]:
        count, size = (weights[0], weights[2:]) if weights else (None, None)
        return {
            "kernels": table.whole("kernels", count, low=1, high=MAX_CELLS),
            "size": read_pair(table, "size", size),
            "stride": read_pair(table, "stride", cls.stride),
        }

    @classmethod
    def implied_kind(cls, table: Table) -> type[Layer] | None:
        return None if table.get("padding", "valid") in ("valid", 0) else Pad

    def implied_layer(self, table: Table, name: str, shape: Shape) -> Layer | None:
        if len(shape) != 3:  # it is refused with the layer's own shape
            return None
        if table.get("padding") == "same":
            pad = same_padding(name, shape, self.size, self.stride)
        else:
            sides = read_sides(table, f'"same", "valid", {SIDES}')
            pad = Pad(name, *sides.values())
        return None if pad.output_shape(shape) == shape else pad

    def output_shape(self, shape: Shape) -> Shape:
        return self.kernels, *self._slide(shape, "kernel")

    def weights_shape(self, shape: Shape) -> Shape:
        return self.kernels, self._maps(shape)[0], *self.size

    def working_cells(self, shape: Shape) -> int:
        spread = self.kernels * (shape[1] + self.size[0] - 1) * (shape[2] + self.size[1] - 1)
        parts = ceil(self.kernels / MAPS_IN_A_FORMULA)
        return spread + prod(self.weights_shape(shape)) + (parts * prod(shape) if parts > 1 else 0)

    def forward(self, cells: ForwardCells) -> Rule:
        terms = cells.source, cells.weights, cells.bias, self.stride
        needs_offset = self.stride != (1, 1) and cells.weights.shape[:2] == (1, 1)
        return Rule(
            convolution(*terms), to_fill=convolution_to_fill(*terms) if needs_offset else None
        )

    def backward(self, cells: BackwardCells) -> Formula:
        """The same sliding again: the flipped kernels over the gradient, spread out and padded."""
        spread, flipped = self._spread(cells), self._flipped(cells)
        if self.kernels <= MAPS_IN_A_FORMULA:
            return convolution(spread, flipped, None, (1, 1))
        parts = []
        for number, first in enumerate(range(0, self.kernels, MAPS_IN_A_FORMULA), 1):
            some = slice(first, min(first + MAPS_IN_A_FORMULA, self.kernels))
            name = f"Part {number} {self.name}"
            formula = convolution(spread[some], flipped[:, some], None, (1, 1))
            note = self.say("part", source=cells.source.sheet, first=first + 1, last=some.stop)
            part = Working("part", self, name, note, formula, "input gradients", some)
            parts.append(cells.add_sheet(part))
        return total(parts)

    def learn(self, cells: BackwardCells) -> tuple[Formula, Formula]:
        first_to_last = tuple(slice(part.start, part.stop) for part in self._places(cells.gradient))
        weights = convolution_learn(cells.source, self._spread(cells)[first_to_last], self.size)
        return weights, SUM(cells.gradient.span(-2, -1))

    def _places(self, gradient: Cells) -> tuple[slice, ...]:
        """Where the gradient lies on the Spread sheet: a stride apart, inside a border."""
        sides = zip(self.size, gradient.shape[1:], self.stride, strict=True)
        return slice(None), *(slice(k - 1, k + (n - 1) * step, step) for k, n, step in sides)

    def _spread(self, cells: BackwardCells) -> Cells:
        key = "spread" if self.stride == (1, 1) else "spread_apart"
        note = self.say(key, source=cells.source.sheet, gradient=cells.gradient.sheet)
        name, rule = f"Spread {self.name}", Rule(cells.gradient, self._places(cells.gradient))
        return cells.add_sheet(Working("spread", self, name, note, rule, "output gradients"))

    def _flipped(self, cells: BackwardCells) -> Cells:
        name, turned = f"Flipped {self.weights_name}", cells.weights[..., ::-1, ::-1]
        flipped = Working("flipped", self, name, self.say("flipped"), turned, "kernels")
        return cells.add_sheet(flipped).transpose(1, 0, 2, 3)

    def note(self, cells: Operands) -> str:
        key, channels = "note_bias" if cells.bias else "note", cells.source.shape[0]
        sentences = [self.say(key, source=cells.source.sheet, count=channels), self._moves()]
        if self.kernels > 1:
            sentences.append(self.say("map_each"))
        return " ".join(sentences)


def convolution(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """Multiply the window under the kernel by the kernel, and add it all up, over every channel."""
    channels, height, width = kernels.shape[-3:]
    windows, kernel = source.window((height, width), stride), kernels.fixed().span(-2, -1)
    sums = total(
        SUMPRODUCT(windows[..., None, channel, :, :], kernel[..., channel, None, None])
        for channel in range(channels)
    )
    return plus_bias(sums, bias and bias.fixed()[..., None, None])


def convolution_learn(source: Cells, spread: Cells, size: Pair) -> Formula:
    """A weight's gradient: the inputs that it met, each times the gradient of what it made."""
    height, width = spread.shape[-2:]
    met = source.window((height, width))[..., None, :, : size[0], : size[1]]
    return SUMPRODUCT(met, spread.fixed().span(-2, -1)[..., None, None, None])


def convolution_to_fill(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """One map's strided convolution, for pupils to fill. ROW() here would fail in Excel."""
    height, width = kernels.shape[-2:]
    rows, columns = source.window((height, width), stride).first.shape[-2:]
    corner = source[0, 0, 0].fixed()
    so_far = Range(corner, source[:, :rows, :columns])
    down, across = (ROWS(so_far) - 1) * stride[0], (COLUMNS(so_far) - 1) * stride[1]
    sums = SUMPRODUCT(OFFSET(corner, down, across, height, width), kernels.whole())
    return plus_bias(sums, bias and bias[0].fixed())
