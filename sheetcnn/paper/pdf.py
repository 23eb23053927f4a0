"""Data and a layout from templates/paper become a PDF."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import typst

from sheetcnn.errors import SheetcnnError, message
from sheetcnn.paper.decimals_on_pages import local_drawing, local_fields, local_texts
from sheetcnn.paper.drawing import Drawing
from sheetcnn.paper.elements import Answer, Figure, Formula, Worked
from sheetcnn.paper.font import FONT_FOLDER
from sheetcnn.paper.pages import Slide

LAYOUTS = Path(str(files("sheetcnn.templates") / "paper"))
PAPERS = {"a4": "a4", "letter": "us-letter"}
LARGE_PRINT = 18  # points
_COPIES_AT_ONCE = 48
_COPIES_IN_A_LOT = 6  # beyond that. Typst keeps the pages of its last ten runs in memory
MOST_TAGGED_COPIES = 150  # joining the tags takes about 2 MB of memory for each copy
# Our own fonts and Typst's have these. Others may need the system's, which are slow to list.
_ALWAYS_THERE = "\n -~\xa0-\u017f\u202f−–—‘’“”…→←↓↑σ≤≥½√∂Σηδ≈≠′₀₁₂₃₄₅₆₇₈₉ᵢⱼᶻᵀŷ⁰⁴⁵⁶⁷⁸⁹⁻•"
_UNUSUAL = re.compile(f"[^{_ALWAYS_THERE}]")
# Scripts whose letters join or change places: Arabic to Myanmar, Khmer, Mongolian and their kin.
_SHAPED = re.compile("[\u0600-\u109f\u1700-\u18af\u1900-\u1c4f\ua800-\uaaff\uabc0-\uabff]+")
# Fonts that have such letters only one by one. Typst's own maths font has Devanagari's.
_UNSHAPED_FONT = re.compile("Math|Unifont|LastResort")


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system, font_paths=[FONT_FOLDER])


def _inputs(layout: str, data: str) -> dict[str, Any]:
    """The data is a file in memory. New `sys_inputs` would stop Typst reusing any earlier work."""
    return {
        "input": {"main.typ": LAYOUTS / f"{layout}.typ", "data.json": data.encode()},
        "root": LAYOUTS,
        "font_paths": _fonts(bool(_UNUSUAL.search(data))),
    }


def _compile(layout: str, data: str, **settings: Any) -> Any:
    return typst.compile(**_inputs(layout, data), timestamp=0, **settings)


def drawing_png(drawing: Drawing, turned: Drawing, users_texts: Sequence[str] = ()) -> bytes:
    """Ten pixels to the millimetre. `turned` lies over it, after a quarter turn anticlockwise."""
    data = json.dumps(
        [local_drawing(x, users_texts) for x in (drawing, turned)], ensure_ascii=False
    )
    return bytes(_compile("picture", data, format="png", ppi=254))


def unprintable(texts: Iterable[str]) -> set[str]:
    """Those with a letter that no font has, or that no font can join to its neighbours."""
    unusual = sorted(set(filter(_UNUSUAL.search, texts)))
    if not unusual or (_have_letters(unusual) and _are_shaped(unusual)):
        return set()
    half = len(unusual) // 2
    return unprintable(unusual[:half]) | unprintable(unusual[half:]) if half else set(unusual)


def missing_letters(text: str) -> list[str]:
    """Its letters and emoji that no font has."""
    unusual = set(_UNUSUAL.findall(text))
    return sorted(unprintable(char for char in unusual if char.isalpha() or ord(char) > 0x1F000))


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
    import pikepdf

    with pikepdf.open(BytesIO(_compile("letters", json.dumps(words, ensure_ascii=False)))) as pdf:
        fonts = (font for page in pdf.pages for _, font in page.Resources.Font.items())
        return not any(_UNSHAPED_FONT.search(str(font.get("/BaseFont", ""))) for font in fonts)


def _as_json(data: dict[str, Any], answers: bool, is_large: bool = False) -> str:
    """Numbers get the class's decimal mark here, but for those in the data's `users_texts`."""
    keep = data.get("users_texts", ())

    def plain(value: Any) -> object:
        if isinstance(value, Worked):
            return {"worked": local_texts(value.value, keep)}
        if isinstance(value, Answer):
            return {"answer": local_texts(value.value, keep) if answers else None}
        if isinstance(value, np.ndarray):
            return value.round(2).tolist()
        if isinstance(value, Figure):
            pieces = value.drawing.pieces() if is_large and not value.inline else [value.drawing]
            return {
                "is": "figure",
                "alt": local_texts(value.alt, keep),
                "inline": value.inline,
                "pieces": [local_drawing(each, keep) for each in pieces],
            }
        if isinstance(value, Slide):
            own = _as_json({"exercise": value.exercise, "users_texts": keep}, value.answered)
            return local_fields(value, keep) | json.loads(own)
        if isinstance(value, Formula) and isinstance(value.text, Answer):
            return {"is": "formula", "text": {"answer": value.text.value if answers else None}}
        return {"is": type(value).__name__.lower(), **local_fields(value, keep)}

    printed = {key: value for key, value in data.items() if key != "users_texts"}
    return json.dumps(printed, default=plain, ensure_ascii=False)


def _cause(error: Exception) -> str:
    return str(error).strip().splitlines()[0]


def maths_mistake(maths: list[str]) -> str | None:
    """What Typst says is wrong with one of these pieces of maths, if anything is."""
    try:
        _compile("maths", json.dumps({"maths": maths}, ensure_ascii=False))
    except typst.TypstError as error:
        return _cause(error)
    return None


@contextmanager
def _reporting_maths(text: str) -> Iterator[None]:
    """Maths is the only part of a lesson that Typst reads as its own language."""
    try:
        yield
    except (typst.TypstError, RuntimeError) as error:
        if '["maths", ' not in text:
            raise
        raise SheetcnnError(
            f"Some maths between $$ signs cannot be set ({_cause(error)}). Correct it."
        ) from error


def query(layout: str, data: dict[str, Any], label: str, paper: str, answers: bool = False) -> Any:
    """The value that the layout gives this label."""
    text = _as_json({**data, "paper": PAPERS[paper]}, answers)
    with _reporting_maths(text):
        found = typst.query(**_inputs(layout, text), selector=label, field="value", one=True)
    return json.loads(found)


def render(
    layout: str, data: dict[str, Any], *, answers: bool, paper: str = "a4", tagged: bool = True
) -> bytes:
    """Without `answers`, they are dropped here, before Typst sees anything."""
    text = _as_json({**data, "paper": PAPERS[paper]}, answers, data.get("size") == LARGE_PRINT)
    if missing := missing_letters(text):
        raise SheetcnnError(message("packs.no_font", letters=" ".join(missing[:8])))
    with _reporting_maths(text):
        return bytes(_compile(layout, text, pdf_tags=tagged))


def render_sides(layout: str, data: dict[str, Any], paper: str, answers: bool) -> list[bytes]:
    """A PNG of each side, for a screen."""
    text = _as_json({**data, "paper": PAPERS[paper]}, answers)
    with _reporting_maths(text):
        found = _compile(layout, text, format="png", ppi=120)
    return found if isinstance(found, list) else [found]


def render_copies(layout: str, data: dict[str, Any], copies: list[Any], paper: str = "a4") -> bytes:
    """Many pupils' pages, without answers. To bound its memory, Typst gets a few at a time."""
    if len(copies) <= _COPIES_AT_ONCE:
        return render(layout, {**data, "copies": copies}, answers=False, paper=paper)
    from sheetcnn.paper.joining import joined, whole_pieces

    starts = range(0, len(copies), _COPIES_IN_A_LOT)
    lots = ({**data, "copies": copies[start : start + _COPIES_IN_A_LOT]} for start in starts)
    tagged = len(copies) <= MOST_TAGGED_COPIES
    each = (render(layout, lot, answers=False, paper=paper, tagged=tagged) for lot in lots)
    return joined(whole_pieces(each, tagged))
