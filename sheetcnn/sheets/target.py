"""What --label and --rate mean for a network."""

from numbers import Real

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.model import Network
from sheetcnn.sheets.loss import RATES

_LABELS_LISTED = 12


def target_for(network: Network, label: str | int | None) -> Array:
    """1 for the label and 0 for the rest. A lone output stands for the second of two labels."""
    labels, shape = network.labels, network.shapes()[-1]
    if not labels or len(shape) != 1:
        raise SheetcnnError(
            "--backward needs a network that ends in one number for each of its labels, and "
            "this one does not. Use one such as --network apple, with no --stop-after."
        )
    choices = ", ".join([*labels[:_LABELS_LISTED], "…"] if len(labels) > _LABELS_LISTED else labels)
    if label is None:
        raise SheetcnnError(f"--backward needs the right answer. Add --label, one of: {choices}.")
    typed = str(label).strip()
    alike = [name for name in labels if name.strip().casefold() == typed.casefold()]
    if str(label) not in labels and len(alike) != 1:
        raise SheetcnnError(
            f"The network {network.name} has no label {typed!r}. Choose one of: {choices}."
        )
    chosen = str(label) if str(label) in labels else alike[0]
    return np.array([name == chosen for name in labels[-shape[0] :]], dtype=np.float64)


def checked_rate(rate: object) -> float | None:
    if rate is None:
        return None
    if not (isinstance(rate, Real) and RATES.low <= float(rate) <= RATES.high):
        raise SheetcnnError(
            f"--rate is {rate!r}. Use a number from {RATES.low:g} to {RATES.high:,.0f}, "
            "such as 0.01."
        )
    return float(rate)
