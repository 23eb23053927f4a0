"""Data and a layout from templates/paper become a PDF."""

import json
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import typst

from sheetcnn.errors import SheetcnnError
from sheetcnn.paper.elements import Answer, Worked, rich
from sheetcnn.paper.pages import Slide

LAYOUTS = Path(str(files("sheetcnn.templates") / "paper"))
PAPERS = {"a4": "a4", "letter": "us-letter"}
_COPIES_AT_ONCE = 48
_COPIES_IN_A_LOT = 6  # beyond that. Typst keeps the pages of its last ten runs in memory
# Typst brings its own fonts for these. Others may need the system's, which are slow to list.
_ALWAYS_THERE = frozenset(map(chr, [10, *range(0x20, 0x7F), *range(0xA0, 0x180)])) | set(
    "−–—‘’“”…→σ≤≥½√"
)
# Scripts whose letters join or change places: Arabic to Myanmar, Khmer, Mongolian and their kin.
_SHAPED = re.compile("[\u0600-\u109f\u1700-\u18af\u1900-\u1c4f\ua800-\uaaff\uabc0-\uabff]+")
# Fonts that have such letters only one by one. Typst's own maths font has Devanagari's.
_UNSHAPED_FONT = re.compile("Math|Unifont|LastResort")


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


def _compile(layout: str, data: str, **settings: Any) -> Any:
    return typst.compile(
        LAYOUTS / f"{layout}.typ",
        font_paths=_fonts(not set(data) <= _ALWAYS_THERE),
        sys_inputs={"data": data},
        timestamp=0,
        pdf_tags=False,
        **settings,
    )


def captions(texts: list[str]) -> list[bytes]:
    """A PNG of each of two or more texts, in any script that this computer has a font for."""
    return list(_compile("captions", json.dumps(texts, ensure_ascii=False), format="png", ppi=72))


def unprintable(texts: Iterable[str]) -> set[str]:
    """Those with a letter that no font has, or that no font can join to its neighbours."""
    unusual = sorted({text for text in texts if not set(text) <= _ALWAYS_THERE})
    if not unusual or (_have_letters(unusual) and _are_shaped(unusual)):
        return set()
    half = len(unusual) // 2
    return unprintable(unusual[:half]) | unprintable(unusual[half:]) if half else set(unusual)


def _have_letters(texts: list[str]) -> bool:
    """A missing letter prints as a box, silently except in PDF/A."""
    try:
        _compile("letters", json.dumps(texts, ensure_ascii=False), pdf_standards=["a-2b"])
    except typst.TypstError:
        return False
    return True


def _are_shaped(texts: list[str]) -> bool:
    """Whether Typst sets the words that need shaping in fonts that can do it."""
    words = _SHAPED.findall(" ".join(texts))
    if not words:
        return True
    from pypdf import PdfReader

    pages: Any = PdfReader(
        BytesIO(_compile("letters", json.dumps(words, ensure_ascii=False)))
    ).pages
    fonts = (font.get_object() for page in pages for font in page["/Resources"]["/Font"].values())
    return not any(_UNSHAPED_FONT.search(font.get("/BaseFont", "")) for font in fonts)


def _as_json(data: object, answers: bool) -> str:
    def plain(value: Any) -> object:
        if isinstance(value, Worked):
            return {"worked": value.value}
        if isinstance(value, Answer):
            return {"answer": value.value if answers else None}
        if isinstance(value, np.ndarray):
            return value.round(2).tolist()
        if isinstance(value, Slide):
            return vars(value) | {"exercise": json.loads(_as_json(value.exercise, value.answered))}
        spans = {"words": rich(value.words)} if hasattr(value, "words") else {}
        return {"is": type(value).__name__.lower(), **vars(value), **spans}

    return json.dumps(data, default=plain, ensure_ascii=False)


def render(layout: str, data: dict[str, Any], *, answers: bool, paper: str = "a4") -> bytes:
    """Without `answers`, they are dropped here, before Typst sees anything."""
    text = _as_json({**data, "paper": PAPERS[paper]}, answers)
    if missing := unprintable(char for char in set(text) if char.isalpha() or ord(char) > 0x1F000):
        raise SheetcnnError(
            f"No font on this computer has the letters {' '.join(sorted(missing)[:8])}. "
            "Install a font that does, such as one of the Noto fonts."
        )
    return bytes(_compile(layout, text))


def render_copies(layout: str, data: dict[str, Any], copies: list[Any], paper: str = "a4") -> bytes:
    """Many pupils' pages, without answers. To bound its memory, Typst gets a few at a time."""
    if len(copies) <= _COPIES_AT_ONCE:
        return render(layout, {**data, "copies": copies}, answers=False, paper=paper)
    from pypdf import PdfWriter

    joined, stream = PdfWriter(), BytesIO()
    for start in range(0, len(copies), _COPIES_IN_A_LOT):
        some = copies[start : start + _COPIES_IN_A_LOT]
        joined.append(BytesIO(render_copies(layout, data, some, paper)))
    joined.write(stream)
    return stream.getvalue()
