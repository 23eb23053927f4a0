"""The stages as text: numbers where they fit the width, and shades where they do not."""

from math import ceil

import numpy as np

from sheetcnn.arrays import Array, shrunk
from sheetcnn.preview.frames import BoxesFrame, Frame
from sheetcnn.sheets.look import decimals_for
from sheetcnn.words import words

_DARK_TO_LIGHT = "@#*+=-:. "
_NEGATIVE_TO_POSITIVE = "=- +#"


def _painted(text: str, rgb: Array) -> str:
    """In the 256 colours that every current terminal has."""
    if np.ptp(rgb) < 8:
        paper = 231 if rgb[0] > 246 else 232 + min(23, max(0, (int(rgb[0]) - 3) // 10))
    else:
        paper = 16 + int(np.searchsorted([48, 115, 155, 195, 235], rgb) @ [36, 6, 1])
    ink = 231 if rgb @ [0.299, 0.587, 0.114] < 120 else 16
    return f"\x1b[48;5;{paper};38;5;{ink}m{text}\x1b[0m"


def _shades(frame: Frame, maps: Array) -> Array:
    if frame.shading.white is None:
        ramp, share = _NEGATIVE_TO_POSITIVE, maps / max(np.abs(maps).max(), 1e-9) / 2 + 0.5
    else:
        ramp, share = _DARK_TO_LIGHT, np.clip(maps / frame.shading.white, 0, 1)
    return np.take([mark * 2 for mark in ramp], np.rint(share * (len(ramp) - 1)).astype(int))


def _with_boxes(texts: Array, frame: BoxesFrame) -> Array:
    """Lines over a grid of two-character cells, the best box on top, each with its number."""
    marks = np.array([list("".join(row)) for row in texts])
    for number, box in reversed(list(enumerate(frame.outlines(*marks.shape), 1))):
        left, top, right, bottom = box
        marks[[top, bottom], left:right] = "─"
        marks[top:bottom, [left, right]] = "│"
        marks[[top, top, bottom, bottom], [left, right] * 2] = list("┌┐└┘")
        label = list(str(number))[: max(0, right - left - 1)]
        marks[top, left + 1 : left + 1 + len(label)] = label
    return np.char.add(marks[:, ::2], marks[:, 1::2])


def _draw(frame: Frame, width: int, colour: bool) -> list[str]:
    values = frame.values
    maps = values[None, None] if values.ndim == 1 and values.size <= 12 else frame.maps(6)
    texts = None
    is_whole = len(maps) == 1 and maps.size == values.size and not isinstance(frame, BoxesFrame)
    if maps.shape[2] * 2 <= width and is_whole:
        places = decimals_for(maps)
        texts = np.char.mod("%g" if places is None else f"%.{places}f", maps)
        texts = np.char.rjust(texts, int(np.char.str_len(texts).max()) + 1)
    if texts is None or len("".join(texts[0, 0])) > width:
        maps = shrunk(maps, ceil(max(maps.shape[2] * 2, maps.shape[1]) / width))
        maps = maps[: max(1, (width + 2) // (2 * maps.shape[2] + 2))]
        texts = np.full(maps.shape, "  ") if colour else _shades(frame, maps)
    if isinstance(frame, BoxesFrame):
        texts = _with_boxes(texts[0], frame)[None]
    colours = frame.shading.colours(maps)
    lines = [frame.title]
    if values.ndim == 3 and len(maps) < len(values):
        lines = [words("sheets.preview.first_maps", title=frame.title, count=len(maps))]
    for row in range(maps.shape[1]):
        pairs = zip(texts[:, row], colours[:, row], strict=True)
        parts = ("".join(map(_painted, *pair) if colour else pair[0]) for pair in pairs)
        lines.append("  ".join(parts).rstrip())
    return [*lines, *frame.remark.splitlines()]


def draw_text(frames: list[Frame], width: int, colour: bool) -> str:
    return "\n\n".join("\n".join(_draw(frame, max(width, 20), colour)) for frame in frames)
