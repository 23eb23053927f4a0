"""Every text that reaches a reader, taken from the data for Typst and from a workbook's model."""

import json
from contextlib import contextmanager
from unittest.mock import patch

import typst

from sheetcnn.paper.font import FONT_FOLDER
from sheetcnn.paper.pdf import LAYOUTS
from sheetcnn.spreadsheet.formula import Constant, walk

_compile = typst.compile
_FONTS = typst.Fonts(include_system_fonts=False, font_paths=[FONT_FOLDER])
_NOT_PRINTED = {"is", "svg", "anchor", "colour", "paper", "language"}


@contextmanager
def recorded_pages():
    """A list that gets each layout's name and data. Nothing is drawn, so the files are empty."""
    found = []

    def record(input, **settings):
        if (layout := input["main.typ"].stem) in ("letters", "maths"):
            return _compile(input, **settings)
        found.append((layout, json.loads(input["data.json"])))
        return b""

    with patch("typst.compile", record):
        yield found


def drawn(layout, data):
    files = {"main.typ": LAYOUTS / f"{layout}.typ", "data.json": json.dumps(data).encode()}
    return _compile(files, root=LAYOUTS, font_paths=_FONTS, pdf_tags=False)


def page_texts(data):
    """All but formulas and what is in backticks. Of maths, only the words in quotation marks."""
    match data:
        case str():
            yield data
        case ["maths", str(maths)]:
            yield from maths.split('"')[1::2]
        case ["code", str()] | {"is": "formula"}:
            return
        case ["plain" | "bold", str(text)]:
            yield text
        case list():
            for each in data:
                yield from page_texts(each)
        case dict():
            yield from page_texts([x for key, x in data.items() if key not in _NOT_PRINTED])


def _texts_in(values):
    if values is not None and values.dtype.kind in "UO":
        yield from {each for each in values.ravel().tolist() if isinstance(each, str)}


def workbook_texts(workbook):
    """In cells and drop-downs, in formulas, in validation messages and on charts."""
    for block in workbook.blocks():
        yield from _texts_in(block.values)
        for part in walk(block.formula):
            yield from _texts_in(part.value) if isinstance(part, Constant) else ()
        if block.allowed:
            yield block.allowed.message
    for chart in (chart for sheet in workbook.sheets for chart in sheet.charts):
        yield from (chart.title, chart.x_title, chart.y_title)
