"""The options that several jobs share."""

import pytest

import sheetcnn


@pytest.mark.parametrize("size", [(), (12, 12, 3)])
def test_a_size_that_is_not_a_width_and_a_height_is_refused(size):
    with pytest.raises(sheetcnn.SheetcnnError, match="a width and a height"):
        sheetcnn.show("apple", size=size)


@pytest.mark.parametrize(("size", "shape"), [(8, (8, 8)), ("9x7", (7, 9)), ([9, 7], (7, 9))])
def test_a_size_is_one_side_or_two(size, shape):
    assert sheetcnn.show("apple", size=size).values["Input"].shape == (1, *shape)
