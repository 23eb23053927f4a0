"""A file for each kind of layer: its settings, its shape, and its formulas forward and backward.

A formula sees cells and never values. A backward formula's `gradient` is the loss's gradient at
the layer's `result`. A formula that lessons also use is a function, with steps or pictures as
leading axes that broadcast.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from sheetcnn.layers.scale import Scale
from sheetcnn.network.layer import Layer
from sheetcnn.network.scaling import Scaling


@cache
def kinds() -> dict[str, type[Layer]]:
    """Every kind of layer that a file in this folder defines, by its word in network files."""
    modules = [import_module(f"{__name__}.{file.name}") for file in iter_modules(__path__)]
    found = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
    by_word = {
        each.kind: each for each in found if issubclass(each, Layer) and hasattr(each, "kind")
    }
    return dict(sorted(by_word.items()))


def scaling_layer(scaling: Scaling, name: str = "") -> Layer:
    """The layer that does this scaling."""
    return Scale(name, scaling.divisor, scaling.mean, scaling.std)
