"""The [input] table of a network file, read and written."""

from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from sheetcnn.arrays import Array, Shape, describe_shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.layer import read_pair
from sheetcnn.network.model import Network
from sheetcnn.network.preparation import Channel, Fit, Preparation
from sheetcnn.reading.networks.typed_numbers import beside, read_numbers
from sheetcnn.toml_table import Table, is_number

CHANNELS = {"grey": 1, "rgb": 3}


def read_input(table: Table) -> tuple[Shape, Preparation, str | Array | None]:
    """The input's shape, how a picture is prepared for it, and the default input."""
    kind = table.choice("kind", (*CHANNELS, "vector"), "grey")
    shape: Shape
    if kind == "vector":
        shape, preparation = (table.whole("size", low=1),), Preparation()
    else:
        height, width = read_pair(table, "size")
        shape = CHANNELS[kind], height, width
        single: list[Channel] = [name for name in get_args(Channel) if name != "rgb"]
        channels: list[Channel] = ["rgb"] if kind == "rgb" else single
        preparation = Preparation(
            size=(width, height),
            fit=table.choice("fit", get_args(Fit), Preparation.fit),
            crop=_read_crop(table),
            levels=table.whole("levels", Preparation.levels, low=2, high=256),
            invert=table.flag("invert"),
            contrast=table.flag("contrast"),
            channel=table.choice("channel", channels, channels[0]),
            ink=table.flag("ink"),
            digit=table.flag("digit"),
        )
    return shape, preparation, _read_default(table, shape)


def short_pair(pair: Shape) -> int | Shape:
    return pair[0] if len(set(pair)) == 1 else pair


def input_table(network: Network) -> dict[str, Any]:
    shape, default = network.input_shape, network.default_input
    table: dict[str, Any] = {"kind": "vector", "size": short_pair(shape[-2:])}
    if len(shape) == 3:
        if shape[0] not in CHANNELS.values():
            raise SheetcnnError(
                f"The network {network.name} takes {shape[0]} channels, which its file cannot "
                "describe. Use a grey or RGB input."
            )
        table["kind"] = "grey" if shape[0] == 1 else "rgb"
        usual = asdict(Preparation(network.preparation.size))
        table |= {k: v for k, v in asdict(network.preparation).items() if v != usual[k]}
    if isinstance(default, str):
        table["default"] = default
    elif default is not None and len(shape) == 1:
        table["default"] = default.tolist()
    elif default is not None:
        grids = [_rows(grid) for grid in default.reshape(shape)]
        table["default"] = grids[0] if len(grids) == 1 else grids
    return table


def _rows(grid: Array) -> str:
    cells = [[np.format_float_positional(float(n), trim="-") for n in row] for row in grid]
    return "".join(" ".join(cell.rjust(3) for cell in row) + "\n" for row in cells)


def _read_crop(table: Table) -> tuple[float, float, float, float] | None:
    if (crop := table.get("crop")) is None:
        return None
    if isinstance(crop, list) and len(crop) == 4 and all(map(is_number, crop)):
        left, top, right, bottom = crop
        if 0 <= left < right <= 100 and 0 <= top < bottom <= 100:
            return left, top, right, bottom
    raise table.wrong("crop", "[left, top, right, bottom] in per cent, such as [10, 10, 90, 90]")


def _read_default(table: Table, shape: Shape) -> str | Array | None:
    typed = table.get("default")
    if typed is None:
        return None
    if isinstance(typed, str) and "\n" not in typed and any(map(str.isalpha, typed)):
        return beside(table, typed)
    numbers = read_numbers(table, "default")
    if numbers.squeeze().shape != tuple(side for side in shape if side != 1):
        raise table.error(
            "default",
            f"has {describe_shape(numbers.shape) or 1} numbers but the input is "
            f"{describe_shape(shape)}. Make them agree.",
        )
    return numbers.reshape(shape)
