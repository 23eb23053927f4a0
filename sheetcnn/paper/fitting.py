"""A size of type at which a pupil's last side is neither nearly blank nor about to overflow."""

from typing import Any

from sheetcnn.paper.pages import Copy
from sheetcnn.paper.pdf import query

SIZES = (10.5, 10.25, 10.0, 10.75, 11.0, 11.5, 12.0)  # points, in the order that they are tried
_LEAST_FULL, _MOST_FULL = 0.4, 0.97


def sides_filled(data: dict[str, Any], copy: Copy, size: float, paper: str) -> float:
    """3.5 means that the pages end half way down the fourth side."""
    measured = data | {"size": size, "copies": [copy], "measuring": True}
    return float(query("worksheet", measured, "<end>", paper))


def fitting_size(data: dict[str, Any], copy: Copy, paper: str) -> float:
    for size in SIZES:
        sides = sides_filled(data, copy, size, paper)
        if sides <= _MOST_FULL or _LEAST_FULL <= sides % 1 <= _MOST_FULL:
            return size
    return SIZES[0]
