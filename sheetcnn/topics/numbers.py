"""Numbers that a model writes out in its own source."""

from collections.abc import Mapping

import numpy as np

from sheetcnn.topics.topic import Numbers


def as_numbers(written: Mapping[str, object]) -> Numbers:
    return {name: np.array(values, dtype=np.float64) for name, values in written.items()}
