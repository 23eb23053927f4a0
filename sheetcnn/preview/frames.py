"""What a preview shows of each stage."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from sheetcnn.arrays import Array, describe_shape
from sheetcnn.network.layer import Weighted
from sheetcnn.network.model import INPUT
from sheetcnn.reference.detection import Found, detect
from sheetcnn.reference.forward import forward, verdict
from sheetcnn.sheets.forward import Scene
from sheetcnn.sheets.look import BOX_AFTER, BOX_BEFORE, Shading
from sheetcnn.sheets.stages import stage_shading
from sheetcnn.words import words


@dataclass(frozen=True, eq=False)
class Frame:
    name: str
    values: Array
    shading: Shading
    remark: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} {describe_shape(self.values.shape)}"

    def maps(self, most: int) -> Array:
        """The first maps, or a vector as rows of 32."""
        if self.values.ndim == 3:
            return self.values[:most]
        width = min(self.values.size, 32)
        rows = np.zeros(ceil(self.values.size / width) * width)
        rows[: self.values.size] = self.values
        return rows.reshape(1, -1, width)


@dataclass(frozen=True, eq=False, kw_only=True)
class BoxesFrame(Frame):
    """Boxes on the picture. Its values are each box's left, top, right, bottom and score."""

    picture: Array
    found: list[Found]
    colour: str

    @property
    def title(self) -> str:
        return words("sheets.preview.boxes", name=self.name, count=len(self.found))

    def maps(self, most: int) -> Array:
        return np.asarray(self.picture.mean(axis=0, keepdims=True))

    def outlines(self, height: int, width: int) -> list[tuple[int, int, int, int]]:
        """Each box's left, top, right and bottom cell, inclusive, on the picture at this size."""
        size = np.array([width, height])
        corners = np.rint(self.values[:, :4].reshape(-1, 2, 2) * size / self.picture.shape[:0:-1])
        starts = corners[:, 0].clip(0, size - 1)
        ends = (corners[:, 1] - 1).clip(starts, size - 1)
        return [tuple(box) for box in np.c_[starts, ends].astype(int).tolist()]


def _box_frames(scene: Scene, maps: Array) -> Iterator[Frame]:
    for when, colour in (("before", BOX_BEFORE), ("after", BOX_AFTER)):
        found = detect(scene.network, maps, suppressed=when == "after")
        yield BoxesFrame(
            words(f"sheets.preview.{when}"),
            np.array([[*each.edges, each.score] for each in found]).reshape(-1, 5),
            scene.shading,
            "\n".join(f"{n} {each.label} {each.score:.3f}" for n, each in enumerate(found, 1)),
            picture=scene.pixels,
            found=found,
            colour=colour,
        )


def frames(scene: Scene, has_verdict: bool = True) -> list[Frame]:
    network = scene.network
    first, *outputs = forward(network, scene.pixels)
    made, shadings = [Frame(INPUT, first, scene.shading)], [scene.shading]
    for (layer, sources), values in zip(network.links(), outputs, strict=True):
        shading, remark = stage_shading(layer, shadings[sources[0]]), ""
        shadings.append(shading)
        if isinstance(layer, Weighted) and layer.slides_kernels:
            kernels = network.weights[layer.name].values
            if kernels.shape[:2] == (1, 1):
                made.append(Frame(layer.weights_name, kernels[0], shading))
        if has_verdict and layer is network.layers[-1] and network.labels and values.ndim == 1:
            label, probability = verdict(network, values)
            remark = words("sheets.preview.prediction", label=label, probability=probability)
        made.append(Frame(layer.name, values, shading, remark))
    if network.detection:
        made += _box_frames(scene, outputs[-1])
    return made
