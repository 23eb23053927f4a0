"""The font of printed pages, and how much room a text takes in it."""

from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

FONT_FOLDER = Path(str(files("fontpkg_noto_sans") / "files"))
FONT_FILE = FONT_FOLDER / "NotoSans[wdth,wght].ttf"
MM_PER_POINT = 25.4 / 72
_EM = 1000


@cache
def _font(bold: bool, stretch: int) -> "FreeTypeFont":
    from PIL import ImageFont  # slow to import, and marking measures nothing

    font = ImageFont.truetype(FONT_FILE, _EM, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([700 if bold else 400, stretch])
    return font


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False, stretch: int = 100) -> float:
    """The width in millimetres at `size` points. A `stretch` under 100 is a condensed form."""
    return _font(bold, stretch).getlength(text) / _EM * size * MM_PER_POINT


def wrap(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Break a text at newlines, and at spaces to fit `width`. A longer word stays whole."""
    lines: list[str] = []
    for part in text.splitlines():
        first, *words = part.split(" ")
        lines.append(first)
        for word in words:
            if text_width(f"{lines[-1]} {word}", size, bold) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines
