"""A network as plain JSON data with its weights inline, exactly, for a pack to store."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from sheetcnn.errors import SheetcnnError
from sheetcnn.network.model import Detection, Network, Weights
from sheetcnn.network.names import KIND_BY_WORD, KINDS
from sheetcnn.network.preparation import Preparation


def network_to_data(network: Network) -> dict[str, Any]:
    return {
        "name": network.name,
        "input_shape": list(network.input_shape),
        "layers": [{"kind": KINDS[type(layer)][0], **_fields(layer)} for layer in network.layers],
        "weights": {name: _fields(weights) for name, weights in network.weights.items()},
        "labels": list(network.labels),
        "description": network.description,
        "preparation": _fields(network.preparation),
        "default_input": _plain(network.default_input),
        "detection": network.detection and _fields(network.detection),
    }


def network_from_data(data: Mapping[str, Any]) -> Network:
    try:
        layers = [_tuples(layer) for layer in data["layers"]]
        return Network(
            name=data["name"],
            input_shape=tuple(data["input_shape"]),
            layers=tuple(KIND_BY_WORD[layer.pop("kind")](**layer) for layer in layers),
            weights={
                name: Weights(_array(part["values"]), _array(part["bias"]))
                for name, part in data["weights"].items()
            },
            labels=tuple(data["labels"]),
            description=data["description"],
            preparation=Preparation(**_tuples(data["preparation"])),
            default_input=_array(data["default_input"]),
            detection=data["detection"] and Detection(**data["detection"]),
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SheetcnnError(
            "The stored network is damaged or comes from a newer sheetcnn. "
            "Use an unedited copy, or upgrade sheetcnn."
        ) from error


def _fields(record: Any) -> dict[str, Any]:
    return {key: _plain(value) for key, value in asdict(record).items()}


def _plain(value: Any) -> Any:
    return np.asarray(value).tolist() if isinstance(value, np.ndarray | tuple) else value


def _tuples(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}


def _array(value: Any) -> Any:
    return np.array(value, dtype=np.float64) if isinstance(value, list) else value
