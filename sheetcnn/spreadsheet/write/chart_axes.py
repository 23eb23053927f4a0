"""What both formats' charts decide about their axes."""

import numpy as np

from sheetcnn.spreadsheet.workbook import Chart


def x_range(chart: Chart) -> tuple[float, float] | tuple[None, None]:
    """The axis ends where the first series does, unless an edit could move that."""
    x = chart.series[0].x
    if x.formula or x.allowed or x.values is None or np.ptp(x.values) == 0:
        return None, None
    return float(x.values.min()), float(x.values.max())
