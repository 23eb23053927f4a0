"""The axes of a plot: their limits and ticks, and where a number falls along them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.elements import number

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    """Without `limits`, the axis covers what is plotted. Without `ticks`, it takes round ones."""

    label: str = ""
    limits: tuple[float, float] | None = None
    ticks: Sequence[float] | None = None
    log: bool = False


@dataclass(frozen=True)
class Scale:
    """An axis with its limits settled, and each tick's value and text."""

    low: float
    high: float
    log: bool
    ticks: Sequence[tuple[float, str]]

    def share(self, values: Array | float) -> Array:
        """How far along the axis each value lies, from 0 to 1."""
        low, high, values = self.low, self.high, np.asarray(values, float)
        if self.log:
            low, high, values = log10(low), log10(high), np.log10(np.maximum(values, 1e-300))
        return np.asarray((values - low) / (high - low))


def _tick_texts(ticks: Sequence[float], log: bool) -> list[str]:
    """Plain numbers, or powers of ten along a log axis that would need many zeros."""
    powers = [log10(tick) for tick in ticks] if log else []
    if any(abs(power) > 3.5 for power in powers) and np.allclose(powers, np.round(powers)):
        raised = (str(round(power)).translate(_SUPERSCRIPTS) for power in powers)
        return ["1" if power == "⁰" else f"10{power}" for power in raised]
    return [number(tick, 8) for tick in ticks]


def scale(axis: Axis, values: Array, most_ticks: int) -> Scale:
    """Settle an axis for the values that are plotted along it."""
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    low, high = axis.limits or ((values.min(), values.max()) if values.size else (1, 1))
    if axis.log:
        low, high = log10(low), log10(high)
    if low == high:
        low, high = low - 1, high + 1
    rough = (high - low) / max(most_ticks - 1, 1)
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.999)
    step = max(step, 1) if axis.log else step
    if axis.limits is None:
        low, high = floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step
    ticks = [step * n for n in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
    if axis.log:
        low, high, ticks = 10.0**low, 10.0**high, [10.0**power for power in ticks]
    if axis.ticks is not None:
        ticks = [tick for tick in axis.ticks if low <= tick <= high]
    return Scale(low, high, axis.log, list(zip(ticks, _tick_texts(ticks, axis.log), strict=True)))
