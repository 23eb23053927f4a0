"""Which layer feeds which. Position 0 is the input, and position n is the nth layer's output."""

from collections.abc import Sequence

from sheetcnn.arrays import Shape
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.layer import Layer

INPUT = "Input"


def source_positions(layers: Sequence[Layer]) -> list[tuple[int, ...]]:
    """For each layer, the positions of its inputs, which must all come before it."""
    earlier, sources = {INPUT.casefold(): 0}, []
    for position, layer in enumerate(layers, 1):
        for name in layer.inputs:
            if name.casefold() not in earlier:
                choices = ", ".join([INPUT, *(each.name for each in layers[: position - 1])])
                raise SheetcnnError(
                    f"Layer {layer.name} takes {name!r}, but no layer before it has that name. "
                    f"Choose its inputs from {choices}."
                )
        sources.append(tuple(earlier[name.casefold()] for name in layer.inputs) or (position - 1,))
        if len(sources[-1]) != layer.input_count:
            raise SheetcnnError(
                f"Layer {layer.name} has the wrong number of inputs, {len(sources[-1])}. "
                f"List {layer.input_count} under inputs."
            )
        earlier[layer.name.casefold()] = position
    return sources


def shapes_through(input_shape: Shape, layers: Sequence[Layer]) -> list[Shape]:
    """The shape at each position. A layer that does not fit is refused."""
    shapes = [input_shape]
    for layer, sources in zip(layers, source_positions(layers), strict=True):
        shapes.append(layer.shape_from([shapes[source] for source in sources]))
    return shapes


def leading_to(sources: Sequence[tuple[int, ...]], position: int) -> set[int]:
    """This position, and every one that it is worked out from."""
    needed = {position}
    for at in range(position, 0, -1):
        if at in needed:
            needed.update(sources[at - 1])
    return needed
