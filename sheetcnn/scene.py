"""The options that `build`, `show` and `worksheet` share, and the scene that they describe."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict, cast, get_args

import numpy as np

from sheetcnn import catalogue
from sheetcnn.arrays import Array, describe_shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.layers.pool import PoolMode
from sheetcnn.limits import MAX_SIDE, MAX_WEIGHT
from sheetcnn.network.checks import check_cells, check_weights, weight_shapes
from sheetcnn.network.five_sheets import five_sheets
from sheetcnn.network.greys import for_grid, for_levels
from sheetcnn.network.model import Network
from sheetcnn.network.preparation import Channel, Fit, Preparation
from sheetcnn.network.scaling import PerChannel
from sheetcnn.reading.networks.input_picture import read_input
from sheetcnn.reading.pictures.pixels import is_grid
from sheetcnn.reading.tables.grid import parse_grid, parse_number, read_grid, read_kernel
from sheetcnn.sheets.forward import Scene
from sheetcnn.sheets.look import palette_named

Picture = str | Path | None


class Options(TypedDict, total=False):
    """Each means what the command-line option of the same name does."""

    size: int | str | tuple[int, int]
    fit: Fit
    crop: str | Sequence[float]
    levels: int
    invert: bool
    contrast: bool
    channel: Channel
    ink: bool
    kernel: str | Path | Sequence[Sequence[float]] | Array
    stride: int
    padding: int | str
    bias: float | str
    pool: PoolMode
    pool_size: int
    network: str | Path | Network
    divide_by: float
    mean: PerChannel
    std: PerChannel
    stop_after: str
    palette: str


PICTURE_OPTIONS = ("size", "fit", "crop", "levels", "invert", "contrast", "channel", "ink")
_SCALING_OPTIONS = ("divide_by", "mean", "std")
_FIVE_SHEET_OPTIONS = ("kernel", "stride", "padding", "bias", "pool", "pool_size")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _whole(name: str, value: object, low: int, others: str = "") -> int:
    number = int(value) if isinstance(value, str) and re.fullmatch(r"\d{1,9}", value) else value
    if not (isinstance(number, Integral) and low <= int(number) <= MAX_SIDE):
        raise SheetcnnError(
            f"{_flag(name)} is {value}. Use {others}a whole number from {low} to {MAX_SIDE:,}."
        )
    return int(number)


def _number(name: str, value: object) -> float:
    try:
        return parse_number(str(value))
    except SheetcnnError as error:
        raise SheetcnnError(f"In {_flag(name)}, {error}") from error


def _size(value: int | str | tuple[int, int]) -> tuple[int, int]:
    sides = (
        value if isinstance(value, tuple | list) else re.split(r" *[xX×] *", str(value), maxsplit=1)
    )
    width, height = (_whole("size", side, 1, "N or WxH, each ") for side in (sides[0], sides[-1]))
    return width, height


def _preparation(usual: Preparation, given: dict[str, Any]) -> Preparation:
    changes = {name: given[name] for name in PICTURE_OPTIONS if name in given}
    if "size" in changes:
        changes["size"] = _size(changes["size"])
    if isinstance(changes.get("crop"), str):
        parts = re.split(r"[\s,;%]+", changes["crop"].strip(" %"))
        changes["crop"] = tuple(_number("crop", part) for part in parts)
    try:
        return replace(usual, **changes)
    except SheetcnnError as error:  # it starts with the option's name
        raise SheetcnnError(f"--{error}") from error


def _kernel(value: object) -> Array:
    if isinstance(value, str | Path):
        return read_kernel(value)
    if not isinstance(value, Sequence | np.ndarray) or not all(np.iterable(row) for row in value):
        raise SheetcnnError(f"The kernel is {value!r}. Give a name, a file or rows of numbers.")
    return parse_grid("\n".join(" ".join(map(str, row)) for row in value), "The kernel")


def _five_sheets(pixels: Array, given: dict[str, Any]) -> Network:
    if len(pixels) > 1:
        raise SheetcnnError("The five sheets take one channel. For colour, use --network filters.")
    padding, pool = given.get("padding", "valid"), given.get("pool", "max")
    if pool not in get_args(PoolMode):
        raise SheetcnnError(f"--pool is {pool}. Use max or average.")
    return five_sheets(
        pixels.shape,
        _kernel(given.get("kernel", "vertical-edge")),
        _whole("stride", given.get("stride", 1), 1),
        padding
        if padding in ("valid", "same")
        else _whole("padding", padding, 0, "valid, same or "),
        _number("bias", given["bias"]) if "bias" in given else None,
        pool,
        _whole("pool_size", given.get("pool_size", 2), 1),
    )


def _open_network(given: dict[str, Any]) -> Network | None:
    network = given.get("network")
    if isinstance(network, str | Path):
        from sheetcnn.reading.networks.loading import load_network

        divisor, mean, std = map(given.get, _SCALING_OPTIONS)
        return load_network(network, pixel_divisor=divisor, mean=mean, std=std)
    for name in filter(given.__contains__, _SCALING_OPTIONS):
        if network is None:
            raise SheetcnnError(f"{_flag(name)} is for --network. Leave it out.")
        raise SheetcnnError("This network is already loaded. Give its scaling to load_network.")
    return network


def is_typed(source: str | Path) -> bool:
    return is_grid(catalogue.find("samples", source))


def _vector(source: str | Path, network: Network, given: dict[str, Any]) -> Array:
    wanted = f"The network {network.name} takes a list of {network.input_shape[0]} numbers"
    if unused := [name for name in PICTURE_OPTIONS if name in given]:
        raise SheetcnnError(f"{wanted}, and {_flag(unused[0])} is for pictures. Leave it out.")
    if not is_typed(source):
        raise SheetcnnError(f"{wanted}, but {source} is a picture. Give a .csv of the numbers.")
    numbers = read_grid(catalogue.find("samples", source)).ravel()
    if numbers.shape != network.input_shape:
        raise SheetcnnError(f"{wanted}, but {source} has {numbers.size}. Make them agree.")
    return numbers


def chosen(options: Options) -> Options:
    """None means that an option was not given."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unknown option: {', '.join(sorted(unknown))}")
    return cast(Options, {name: value for name, value in options.items() if value is not None})


def load_scene(picture: Picture, options: Options) -> tuple[Scene, str | None]:
    """The network and its input, with advice if the picture came out flat or was ruined."""
    if isinstance(picture, list | tuple | np.ndarray):
        raise SheetcnnError("The picture is a list. Name one file or sample at a time.")
    given: dict[str, Any] = dict(chosen(options))
    palette = palette_named(given.get("palette", "red-green"))
    network = _open_network(given)
    if network and (clash := [name for name in _FIVE_SHEET_OPTIONS if name in given]):
        raise SheetcnnError(
            f"{_flag(clash[0])} is for the five lesson sheets, not for --network. "
            "Leave it out, or edit a copy of the network's file."
        )

    preparation = _preparation(network.preparation if network else Preparation(), given)
    source = picture if picture is not None else network.default_input if network else "apple"
    if source is None:
        raise SheetcnnError("This network has no default input. Name a picture.")
    advice = None
    if not isinstance(source, str | Path):
        if unused := [name for name in PICTURE_OPTIONS if name in given]:
            raise SheetcnnError(f"{_flag(unused[0])} is for pictures. Name one, or leave it out.")
        pixels = source
    elif network and len(network.input_shape) == 1:
        pixels = _vector(source, network, given)
    else:
        pixels, advice = read_input(source, preparation, network, given.get("invert"))
    if np.abs(pixels).max() > MAX_WEIGHT**2:
        raise SheetcnnError(f"{source} holds huge numbers. Keep them within ±{MAX_WEIGHT**2:,.0f}.")

    trained_for = network.input_shape if network else pixels.shape
    if network and not network.divisor_is_given:
        network = for_levels(network, preparation.levels)
    network = network or _five_sheets(pixels, given)
    network = replace(network, input_shape=pixels.shape, preparation=preparation)
    typed = not isinstance(source, str | Path) or is_typed(source)
    if typed and isinstance(source, str | Path) and "network" in given:
        network = for_grid(network, pixels, str(source))
    is_canvas = typed and not pixels.any()  # a blank grid to type into keeps its live verdict
    if advice and preparation.finds_ink and not (is_canvas or network.detection):
        network = replace(network, labels=())  # so that no verdict is shown
    if "stop_after" in given:
        network = network.stop_after(str(given["stop_after"]))
    shapes = weight_shapes(network)
    fits = all(shapes[name] == weights.values.shape for name, weights in network.weights.items())
    if trained_for != pixels.shape and (network.detection or not fits):
        raise SheetcnnError(
            f"The network {network.name} takes {describe_shape(trained_for)} numbers, not "
            f"{describe_shape(pixels.shape)}. Leave out --size and --channel."
        )
    check_weights(network)
    traced = [(4, *shape[2:]) for shape in shapes.values() if len(shape) == 4]  # grids on Trace
    cells = sum(map(prod, [*network.shapes(), *shapes.values(), *traced]))
    check_cells(cells, "Use a smaller --size or network, or --stop-after an earlier sheet.")
    return Scene(network, pixels, typed, palette), advice
