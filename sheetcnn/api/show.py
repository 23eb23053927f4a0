"""Every stage's numbers, to compute with or to look at."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.files import check_free, writing
from sheetcnn.preview.frames import Frame, frames
from sheetcnn.preview.terminal import draw_text
from sheetcnn.scene.loading import load_scene
from sheetcnn.scene.options import Options, Picture


@dataclass(frozen=True, eq=False)
class Preview:
    frames: list[Frame]
    advice: str | None  # if the picture came out nearly flat, or gets no verdict
    notes: tuple[str, ...]  # what was chosen for the network

    @property
    def values(self) -> dict[str, Array]:
        """By sheet name: (maps, rows, columns), or a vector."""
        return {frame.name: frame.values for frame in self.frames}

    def text(self, width: int = 80, colour: bool = False) -> str:
        return draw_text(self.frames, width, colour)


def show(
    picture: Picture = None,
    output: str | Path | None = None,
    *,
    force: bool = False,
    **options: Unpack[Options],
) -> Preview:
    """Compute the stages and, given an `output`, draw them side by side in that PNG."""
    if output is not None:
        if Path(output).suffix.lower() != ".png":
            raise SheetcnnError(f"A preview cannot be saved as {output}. End its name in .png.")
        check_free(Path(output), force)
    scene, advice = load_scene(picture, options)
    has_verdict = not (advice and scene.network.preparation.finds_ink)
    preview = Preview(frames(scene, has_verdict), advice, scene.network.notes)
    if output is not None:
        from sheetcnn.preview.picture import draw_picture

        with writing(Path(output), force) as stream:
            draw_picture(preview.frames).save(stream, "PNG")
    return preview
