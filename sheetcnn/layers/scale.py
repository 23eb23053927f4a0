"""Scaling: pixels brought down to small numbers."""

from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.arrays import Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.layer import Layer
from sheetcnn.spreadsheet.formula import Cells, Formula, Term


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


def _by_channel(numbers: tuple[float, ...], cells: Cells) -> Term:
    if len(numbers) == 1:
        return numbers[0]
    return np.array(numbers) if len(cells.shape) == 1 else np.array(numbers)[:, None, None]


def scale(source: Cells, layer: Scale) -> Formula:
    """Divide, subtract the mean, and divide by the standard deviation. Idle steps are left out."""
    formula = source if layer.divisor == 1 and layer.normalises else source / layer.divisor
    if any(layer.mean):
        formula = formula - _by_channel(layer.mean, source)
    return formula if set(layer.std) == {1} else formula / _by_channel(layer.std, source)


def scale_back(gradient: Cells, layer: Scale) -> Formula:
    """The same divisions. Subtracting a constant changes no slope."""
    return scale(gradient, replace(layer, mean=(0,)))
