"""Read and save network files. docs/networks.md describes the file."""

from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sheetcnn import catalogue
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.checks import check_network, weight_shapes
from sheetcnn.network.model import Detection, Network
from sheetcnn.network.scaling import UNSCALED, GivenScaling, read_scaling
from sheetcnn.reading.networks.input_table import input_table, read_input
from sheetcnn.reading.networks.layer_tables import layer_tables, read_layers
from sheetcnn.reading.networks.weights_file import read_weights, write_weights
from sheetcnn.toml_table import Table, read_toml

FORMAT = 1


def saved_paths(path: str | Path) -> tuple[Path, Path]:
    """The .toml and the .npz that `save_network` writes."""
    if Path(path).suffix.lower() != ".toml":
        raise SheetcnnError(f"A network cannot be saved as {path}. Use a name ending in .toml.")
    return Path(path), Path(path).with_suffix(".npz")


def save_network(network: Network, path: str | Path, force: bool = False) -> list[Path]:
    """Write the .toml, with any weights in an .npz beside it, and return the files written."""
    from sheetcnn.files import writing

    path, weights_path = saved_paths(path)
    text = _as_toml(check_network(network, str(path)), weights_path.name)
    with ExitStack() as files:
        files.enter_context(writing(path, force)).write(text.encode())
        if network.weights:
            write_weights(network.weights, files.enter_context(writing(weights_path, force)))
    return [path, weights_path] if network.weights else [path]


def read_network(path: Path, given: GivenScaling) -> Network:
    """What is `given` replaces the same keys of [input]."""
    table = read_toml(path)
    table.check_format(FORMAT)
    source = table.table("input")
    shape, preparation, default = read_input(source)
    scaling = given.over(read_scaling(source).over(UNSCALED))
    if not (tables := table.tables("layer")):
        raise table.wrong("layer", "one or more tables, each headed [[layer]]")
    layers, inline = read_layers(tables, shape, scaling)
    network = Network(
        name=path.stem,
        input_shape=shape,
        layers=layers,
        weights=inline,
        labels=_read_labels(table),
        description=table.text("description", ""),
        preparation=preparation,
        default_input=default,
        detection=_read_detection(table.table("detection")) if "detection" in table else None,
    )
    weights_path = _weights_path(table, path) if "weights" in table else None
    table.finish()
    check_network(network, str(path))
    if weights_path is None:
        return network
    names = weight_shapes(network)
    found = read_weights(weights_path, names) | inline
    weights = {name: found[name] for name in names if name in found}
    return check_network(replace(network, weights=weights), str(path))


def _read_labels(table: Table) -> tuple[str, ...]:
    typed = table.get("labels")
    if isinstance(typed, list) and all(type(label) is int for label in typed):
        return tuple(map(str, typed))
    return table.texts("labels", ())


def _read_detection(table: Table) -> Detection:
    usual = asdict(Detection())
    return Detection(**{key: table.number(key, usual[key], low=0, high=1) for key in usual})


def _weights_path(table: Table, path: Path) -> Path:
    name = table.text("weights")
    if name.lower().endswith(".npz"):
        return path.parent / name
    built_in = {
        key: toml.with_suffix(".npz") for key, toml in catalogue.built_in("networks").items()
    }
    trained = {key: weights for key, weights in built_in.items() if weights.is_file()}
    if name not in trained:
        raise table.wrong("weights", f"the name of an .npz file, or one of {', '.join(trained)}")
    return trained[name]


def _as_toml(network: Network, weights_file: str) -> str:
    import tomli_w

    head: dict[str, Any] = {
        "format": FORMAT,
        "description": network.description,
        "labels": network.labels,
        "weights": network.weights and weights_file,
    }
    source, layers = input_table(network), layer_tables(network.layers)
    if len(layers) > 1 and network.layers[0].scaling and "name" not in layers[0]:
        scaling = {key: value for key, value in layers[0].items() if key not in ("kind", "inputs")}
        if scaling != {"divide_by": 1}:  # under [input], that would add no layer
            source, layers = scaling | source, layers[1:]
    sections = [("", {key: value for key, value in head.items() if value}), ("[input]\n", source)]
    sections += [("[[layer]]\n", layer) for layer in layers]
    if network.detection:
        sections.append(("[detection]\n", asdict(network.detection)))
    return "\n".join(
        heading + tomli_w.dumps(values, multiline_strings=True) for heading, values in sections
    )
