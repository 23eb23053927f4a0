"""The [[layer]] tables of a network file, read and written."""

from dataclasses import asdict, replace
from typing import Any, get_args

from sheetcnn.arrays import Array, Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pad import Pad, same_padding
from sheetcnn.layers.pool import Pool, PoolMode
from sheetcnn.layers.scale import Scale
from sheetcnn.limits import MAX_CELLS, MAX_SIDE
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import Weights
from sheetcnn.network.names import KIND_BY_WORD, KINDS, default_names, name_problem
from sheetcnn.network.scaling import Scaling, read_scaling
from sheetcnn.reading.networks.input_table import read_pair, short_pair
from sheetcnn.reading.networks.typed_numbers import read_kernels, read_numbers
from sheetcnn.toml_table import Table, is_whole

PADDING = f"a whole number from 0 to {MAX_SIDE:,}, or four: [top, bottom, left, right]"


def read_layers(
    tables: list[Table], shape: Shape, scale: Scale | None
) -> tuple[tuple[Layer, ...], dict[str, Weights]]:
    """The layers, with those that [input] and `padding` imply, and their inline weights."""
    kinds = [KIND_BY_WORD[table.choice("kind", list(KIND_BY_WORD))] for table in tables]
    every: list[type[Layer]] = [Scale] if scale else []
    for table, kind in zip(tables, kinds, strict=True):
        every += [Pad, kind] if _is_padded(table, kind) else [kind]
    names = iter(default_names(every))
    layers: list[Layer] = [replace(scale, name=next(names)[0])] if scale else []
    weights = {}
    for table, kind in zip(tables, kinds, strict=True):
        pad_name = next(names)[0] if _is_padded(table, kind) else None
        layer, values = _read_layer(table, kind, shape, *next(names))
        if values is not None:
            bias = read_numbers(table, "bias").ravel() if "bias" in table else None
            weights[layer.name] = Weights(values, bias)
        elif kind in (Convolution, Dense) and "bias" in table:
            raise table.error("bias", "is typed but the weights are not. Type both or neither.")
        added = [layer]
        if pad_name and isinstance(layer, Convolution) and len(shape) == 3:
            if table.get("padding") == "same":
                pad = same_padding(pad_name, shape, layer.size, layer.stride)
            else:
                pad = _read_pad(table, pad_name, f'"same", "valid", {PADDING}')
            added = [pad, layer] if pad.output_shape(shape) != shape else added
        try:
            for layer in added:
                shape = layer.output_shape(shape)
        except SheetcnnError as error:
            raise SheetcnnError(f"{table.file}: {error}") from error
        layers += added
    return tuple(layers), weights


def layer_tables(layers: tuple[Layer, ...]) -> list[dict[str, Any]]:
    """A table for each layer, without the names that it would be given anyway."""
    tables, names = [], default_names([type(layer) for layer in layers])
    for layer, usual in zip(layers, names, strict=True):
        fields = asdict(layer)
        for key, name in zip(("name", "weights_name"), usual, strict=True):
            if fields.get(key) == name:
                del fields[key]
        if isinstance(layer, Scale):
            fields["divide_by"] = fields.pop("divisor")
            fields = {key: v for key, v in fields.items() if v != getattr(Scale, key, None)}
        if isinstance(layer, Pad):
            fields["padding"] = tuple(fields.pop(key) for key in ("top", "bottom", "left", "right"))
        fields = {key: short_pair(v) if isinstance(v, tuple) else v for key, v in fields.items()}
        tables.append({"kind": KINDS[type(layer)][0], **fields})
    return tables


def _is_padded(table: Table, kind: type[Layer]) -> bool:
    return kind is Convolution and table.get("padding", "valid") not in ("valid", 0)


def _read_layer(
    table: Table, kind: type[Layer], shape: Shape, name: str, weights_name: str
) -> tuple[Layer, Array | None]:
    name = _read_name(table, "name", name)
    if kind in (Convolution, Dense):
        read = _read_convolution if kind is Convolution else _read_dense
        return read(table, shape, name, _read_name(table, "weights_name", weights_name))
    if kind is Pool:
        size = read_pair(table, "size", Pool.size)
        mode = table.choice("mode", get_args(PoolMode), Pool.mode)
        return Pool(name, mode, size, read_pair(table, "stride", size)), None
    if kind is GlobalPool:
        return GlobalPool(name, table.choice("mode", get_args(PoolMode), GlobalPool.mode)), None
    if kind is Scale:
        if (scaling := read_scaling(table)) == Scaling():
            raise table.error("divide_by", "is missing. Give it, or a mean or a std.")
        return scaling.over(Scale(name, 1)), None
    return _read_pad(table, name, PADDING) if kind is Pad else kind(name), None


def _read_convolution(
    table: Table, shape: Shape, name: str, weights_name: str
) -> tuple[Layer, Array | None]:
    channels = shape[0] if len(shape) == 3 else 1  # a vector is refused with the layer's shape
    values = read_kernels(table, "weights", channels) if "weights" in table else None
    count, size = (None, None) if values is None else (len(values), values.shape[2:])
    kernels = table.whole("kernels", count, low=1, high=MAX_CELLS)
    size, stride = read_pair(table, "size", size), read_pair(table, "stride", Convolution.stride)
    return Convolution(name, weights_name, kernels, size, stride), values


def _read_dense(
    table: Table, shape: Shape, name: str, weights_name: str
) -> tuple[Layer, Array | None]:
    values = read_numbers(table, "weights") if "weights" in table else None
    if values is not None and values.ndim < 2:
        values = values.reshape(1, -1)
    units = table.whole("units", None if values is None else len(values), low=1, high=MAX_CELLS)
    return Dense(name, weights_name, units), values


def _read_pad(table: Table, name: str, expected: str) -> Pad:
    typed = table.get("padding")
    sides = typed if isinstance(typed, list) else [typed] * 4
    if len(sides) != 4 or not all(is_whole(n) and 0 <= n <= MAX_SIDE for n in sides):
        raise table.wrong("padding", expected)
    return Pad(name, *sides)


def _read_name(table: Table, key: str, default: str) -> str:
    name = table.text(key, default)
    if expected := name_problem(name):
        raise table.wrong(key, expected)
    return name
