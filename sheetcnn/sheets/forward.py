"""A network's forward pass as a workbook."""

from dataclasses import dataclass

from sheetcnn.arrays import Array, white_of
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.scale import Scale
from sheetcnn.network.model import Network
from sheetcnn.reference.forward import forward
from sheetcnn.sheets import look
from sheetcnn.sheets.look import DEFAULT_PALETTE, Palette, Shading
from sheetcnn.sheets.overview import add_overview
from sheetcnn.sheets.stages import Stage, add_input, add_layer
from sheetcnn.sheets.trace import add_trace
from sheetcnn.spreadsheet.workbook import Allowed, Workbook


@dataclass(frozen=True, eq=False)
class Scene:
    """A network with the numbers that go into it."""

    network: Network
    pixels: Array
    typed: bool = False  # the numbers came as a grid, so they need not be grey levels
    palette: Palette = DEFAULT_PALETTE

    @property
    def shading(self) -> Shading:
        pixels, first = self.pixels, self.network.layers[:1]
        if pixels.ndim == 1 or pixels.min() < 0:
            return Shading(self.palette)
        if not self.typed or (first and isinstance(first[0], Scale)):
            return Shading(self.palette, self.network.preparation.levels - 1)
        return Shading(self.palette, white_of(pixels))

    @property
    def allowed(self) -> Allowed:
        if self.typed or self.pixels.ndim == 1:
            return look.any_number(self.pixels)
        return Allowed(0, self.network.preparation.levels - 1, whole=True)


def add_stages(workbook: Workbook, scene: Scene) -> list[Stage]:
    """The sheets of the input and of every layer."""
    first = add_input(workbook, scene.network, scene.pixels, scene.shading, scene.allowed)
    return add_layers(workbook, scene.network, first)


def add_layers(workbook: Workbook, network: Network, first: Stage) -> list[Stage]:
    """`first`, then the sheets of every layer after it."""
    stages, (_, *outputs) = [first], forward(network, first.values)
    for position, values in enumerate(outputs, 1):
        stages.append(add_layer(workbook, network, position, stages[-1], values))
    if stages[-1].values.ndim == 1:
        workbook.names["Prediction"] = stages[-1].cells.whole()
    return stages


def add_traces(workbook: Workbook, stages: list[Stage]) -> None:
    """`Trace` for the first convolution, and a sheet named after each later one."""
    found = [n for n, stage in enumerate(stages) if isinstance(stage.layer, Convolution)]
    for position in found:
        name = "Trace" if position == found[0] else f"Trace {stages[position].name}"
        add_trace(workbook, name, stages[position - 1], stages[position], stages[position + 1 :])


def forward_workbook(scene: Scene) -> Workbook:
    workbook = Workbook()
    stages = add_stages(workbook, scene)
    if scene.network.detection and len(stages) > len(scene.network.layers):
        from sheetcnn.topics.detection.overview import add_detector_overview

        add_detector_overview(workbook, scene.network, stages)
    else:
        add_overview(workbook, scene.network, stages)
    add_traces(workbook, stages)
    return workbook
