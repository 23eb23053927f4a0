"""Numbers typed into a network file: nested lists, rows of text or the names of kernels."""

from pathlib import Path
from typing import Any

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.toml_table import Table, is_number


def read_numbers(table: Table, key: str) -> Array:
    """An array of any shape. A text stands for a grid."""
    return _stack(table, key, _grids(table, key, table.get(key)))


def read_kernels(table: Table, key: str, channels: int) -> Array:
    """(kernels, channels, rows, columns). A kernel typed as one grid serves for every channel."""
    typed = _grids(table, key, table.get(key))
    kernels = [_stack(table, key, kernel) for kernel in (typed if _depth(typed) > 2 else [typed])]
    if any(kernel.ndim not in (2, 3) for kernel in kernels):
        raise table.wrong(key, "a list of kernels, each a grid or a grid for each channel")
    kernels = [np.broadcast_to(k, (channels, *k.shape)) if k.ndim == 2 else k for k in kernels]
    if len({kernel.shape for kernel in kernels}) > 1:
        raise table.error(key, "has kernels of different shapes. Make them all the same.")
    return np.stack(kernels)


def _grids(table: Table, key: str, value: Any) -> Any:
    """The value with each text replaced by its rows."""
    if isinstance(value, list) and value:
        items = [_grids(table, key, item) for item in value]
        if all(
            isinstance(text, str) and len(rows) == 1
            for text, rows in zip(value, items, strict=True)
        ):
            return [row for (row,) in items]  # a text for each row of one grid
        return items
    if isinstance(value, str):
        return _grid(table, key, value).tolist()
    if not is_number(value) or not abs(value) < 1e308:
        raise table.wrong(key, "finite numbers, in lists or as rows of text")
    return value


def _grid(table: Table, key: str, text: str) -> Array:
    from sheetcnn.reading.tables.grid import parse_grid, read_kernel

    if not text.strip()[:1].isalpha():
        return parse_grid(text, f"{table.prefix}{key} of {table.file}")
    with table.reading(key):
        return read_kernel(file_beside(table, text))


def file_beside(table: Table, name: str) -> str:
    """The file of that name beside the table's file, if there is one, or else the name itself."""
    path = Path(table.file).absolute().parent / name
    try:
        return str(path) if path.is_file() else name
    except OSError:
        return name


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) else 0


def _stack(table: Table, key: str, value: Any) -> Array:
    try:
        return np.array(value, dtype=np.float64)
    except ValueError as error:
        raise table.error(key, "has rows of different lengths. Make them all the same.") from error
