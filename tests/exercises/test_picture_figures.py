"""Figures about pixels and windows, checked from the numbers that they print."""

import numpy as np
from scipy.signal import correlate2d

from sheetcnn.lessons.script import read_item
from sheetcnn.paper.shapes import Grid
from sheetcnn.toml_table import Table
from tests.helpers.packs import built_in_lesson


def frames(kind, **keys):
    """The grids of each slide, from left to right."""
    figure = read_item(Table({"kind": kind, **keys}, "test"))
    return [
        sorted((shape for shape in frame.shapes if isinstance(shape, Grid)), key=lambda g: g.x)
        for frame in figure.frames(built_in_lesson("convolution").topic)
    ]


def numbers(grid):
    texts = [[cell.text.replace("−", "-").strip("?") for cell in row] for row in grid.rows]
    return np.array([[float(text or "nan") for text in row] for row in texts])


def test_the_window_slides_into_the_second_row_over_grids_that_stay_in_place():
    picture = np.arange(20).reshape(4, 5) ** 2 % 10
    slides = frames("window-figure", numbers=picture.tolist())
    assert len({tuple((grid.x, grid.y, grid.cell) for grid in slide) for slide in slides}) == 1

    places = [(0, 0), (0, 0), (0, 1), (0, 2), (1, 0), (1, 0), (1, 1)]
    for (row, column), slide in zip(places, slides[:-1], strict=True):
        assert np.array_equal(numbers(slide[1]), picture[row : row + 3, column : column + 3])
    assert [np.isfinite(numbers(slide[-1])).sum() for slide in slides] == [0, 1, 2, 3, 3, 4, 5, 6]
    _, _, kernel, _, whole = map(numbers, slides[-1])
    assert np.array_equal(whole, correlate2d(picture, kernel, "valid"))


def test_the_darker_picture_is_asked_for_and_then_exactly_half():
    (_, asked), (before, after) = frames("darker-figure", levels=256)
    assert np.isnan(numbers(asked)).all()
    assert np.array_equal(numbers(before), 2 * numbers(after))


def test_detail_falls_from_left_to_right():
    (slide,) = frames("detail-figure")
    assert [len(grid.rows) for grid in slide] == [28, 14, 7, 4]


def test_the_loop_kernel_lights_one_spot_of_a_nine():
    keys = {"picture": "nine", "size": 12, "kernels": ["loop"], "names": ["Loop"], "grey": True}
    ((*_, made),) = frames("kernels-figure", **keys)
    light = [[int(cell.fill[:2], 16) > 200 for cell in row] for row in made.rows]
    assert np.argwhere(light).tolist() == [[2, 4]]
