"""The scaling of pixels, and the parts of it that a user or a network file asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_WEIGHT
from sheetcnn.toml_table import Table
from sheetcnn.words import words

PerChannel = float | str | Sequence[float]  # text is numbers parted by commas or spaces
GivenScaling = dict[str, Any]  # those fields of a Scaling that were given
_EXPECTED = {
    "mean": "a number, or one for each channel",
    "std": "a number other than 0, or one for each channel",
}


@dataclass(frozen=True)
class Scaling:
    """(x / divisor − mean) / std. The divisor brings pixels of 0 to 255 down to 0 to 1."""

    divisor: float = 255
    mean: tuple[float, ...] = (0,)  # each is one number, or one for each map or unit
    std: tuple[float, ...] = (1,)

    @property
    def normalises(self) -> bool:
        return any(self.mean) or set(self.std) != {1}

    def in_words(self) -> str:
        """Its steps, such as "divide by 255, subtract 0.5, then divide by 0.5"."""
        used = {"divisor": self.divisor != 1, "mean": any(self.mean), "std": set(self.std) != {1}}
        steps = "_".join(step for step in used if used[step]) or "divisor"
        mean, std = _listed(self.mean), _listed(self.std)
        return words(f"layers.scaling.{steps}", divisor=self.divisor, mean=mean, std=std)


UNSCALED = Scaling(1)


def _listed(numbers: tuple[float, ...]) -> str:
    if len(numbers) > 3:
        return words("layers.scaling.many")
    listed = ", ".join(f"{number:g}" for number in numbers)
    return words("layers.scaling.numbers", count=len(numbers), numbers=listed)


def given_scaling(
    divisor: float | None, mean: PerChannel | None, std: PerChannel | None
) -> GivenScaling:
    """From the options --divide-by, --mean and --std."""
    if divisor is not None and not 1 / MAX_WEIGHT <= divisor <= MAX_WEIGHT:
        raise SheetcnnError(
            f"Pixels cannot be divided by {divisor:g}. Use a positive number, such as 255, "
            "or 1 to leave them as they are."
        )
    parts: GivenScaling = {"divisor": divisor} if divisor else {}
    for key, value in (("mean", mean), ("std", std)):
        if value is not None:
            typed = value.strip("()[] ") if isinstance(value, str) else value
            listed = typed.replace(",", " ").split() if isinstance(typed, str) else typed
            parts[key] = _numbers(key, listed)
            if not parts[key]:
                raise SheetcnnError(
                    f"--{key} is {value}. Use {_EXPECTED[key]}, such as 0.5 or 0.48,0.45,0.41."
                )
    return parts


def read_scaling(table: Table) -> GivenScaling:
    """From the keys `divide_by`, `mean` and `std`."""
    parts: GivenScaling = {}
    if "divide_by" in table:
        parts["divisor"] = table.number("divide_by", low=1 / MAX_WEIGHT, high=int(MAX_WEIGHT))
    for key in filter(table.__contains__, _EXPECTED):
        parts[key] = _numbers(key, table.get(key))
        if not parts[key]:
            raise table.wrong(key, _EXPECTED[key])
    return parts


def _numbers(key: str, value: object) -> tuple[float, ...]:
    """Empty unless the value is a usable number, or a list of them."""
    try:
        numbers = np.atleast_1d(np.asarray(value, np.float64))
    except (TypeError, ValueError):
        return ()
    least = 1 / MAX_WEIGHT if key == "std" else 0
    in_range = ((least <= abs(numbers)) & (abs(numbers) <= MAX_WEIGHT)).all()
    usable = in_range and numbers.ndim == 1 and not isinstance(value, bool)
    return per_channel(numbers) if usable else ()


def per_channel(numbers: Array) -> tuple[float, ...]:
    """One number, if every channel has the same."""
    listed = tuple(numbers.tolist())
    return listed[:1] if len(set(listed)) == 1 else listed
