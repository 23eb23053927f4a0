"""Read the network that a pack of format 1 stores as JSON, with its weights inline.

Its keys are the names of the layers' and the preparation's fields, so those cannot change.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sheetcnn.errors import SheetcnnError
from sheetcnn.layers import kinds
from sheetcnn.network.model import Detection, Network, Weights
from sheetcnn.network.preparation import Preparation


def network_from_data(data: Mapping[str, Any]) -> Network:
    try:
        layers = [_tuples(layer) for layer in data["layers"]]
        return Network(
            name=data["name"],
            input_shape=tuple(data["input_shape"]),
            layers=tuple(kinds()[layer.pop("kind")](**layer) for layer in layers),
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


def _tuples(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}


def _array(value: Any) -> Any:
    return np.array(value, dtype=np.float64) if isinstance(value, list) else value
