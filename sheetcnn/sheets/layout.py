"""Placing text and tiles on a sheet."""

from functools import reduce
from math import ceil
from string import Formatter

import numpy as np
from numpy.typing import ArrayLike

from sheetcnn.arrays import Shape
from sheetcnn.sheets.look import CAPTION, LARGEST_CELL_MM, NOTE, SCREEN_MM, TITLE
from sheetcnn.spreadsheet.formula import Cells, Formula, Term, as_formula
from sheetcnn.spreadsheet.workbook import Block, Sheet, Style

BELOW_HEADING = 2  # the first free row under `heading`
SCREEN_WIDTH_MM = 325
TILE_MARGIN = 6  # rows of the screen that tiled maps leave for the heading
_LINE_MM, _LETTER_MM = 4.4, 1.85  # in a note's 10-point type


def columns_for(sheet: Sheet, left: int, mm: float) -> int:
    """How many columns from `left` on are together at least this wide."""
    count = 0
    while mm > 0.01:
        mm -= sheet.widths.get(left + count, sheet.side)
        count += 1
    return count


def text(
    sheet: Sheet,
    top: int,
    left: int,
    words: ArrayLike,
    style: Style,
    across: int = 1,
    down: int = 1,
    formula: Formula | None = None,
) -> Block:
    """One text, or a column of them, each merged over `across` columns and `down` rows."""
    values = np.asarray(words)
    cells = sheet.at(top, left, values.shape)
    if values.ndim and down > 1:
        cells = cells.shifted((cells.rows - top) * (down - 1), 0)
    return sheet.add(cells, values, style, formula, merge=(down, across))


def sentence(text: str, /, **terms: Term) -> Formula:
    """A catalogue's sentence as a formula, in which each {placeholder} is a live or fixed term."""
    parts: list[Term] = [""]
    for literal, name, spec, _ in Formatter().parse(text):
        term = "" if name is None else terms[name]
        for part in (literal, format(term, spec) if spec else term):
            if isinstance(part, str) and isinstance(parts[-1], str):
                parts[-1] += part
            else:
                parts.append(part)
    kept = [as_formula(part) for part in parts if not isinstance(part, str) or part]
    return reduce(Formula.__and__, kept or [as_formula("")])


def note_height(words: str, width_mm: float) -> float:
    lines = sum(ceil(len(line) * _LETTER_MM / width_mm) or 1 for line in words.split("\n"))
    return lines * _LINE_MM + 3


def note_beside(sheet: Sheet, left: int, title: str, words: str) -> int:
    """A title and a note to the right of a grid that starts in A1. Returns the next free row."""
    across = columns_for(sheet, left, 85)
    title_rows = ceil(8 / sheet.side)
    note_rows = ceil((note_height(words, 78) + _LINE_MM) / sheet.side)
    text(sheet, 0, left, title, TITLE, across, title_rows)
    text(sheet, title_rows, left, words, NOTE, across, note_rows)
    return title_rows + note_rows


def heading(sheet: Sheet, title: str, words: str, width_mm: float = 230) -> None:
    """A title and a note in the first two rows. Set the columns' widths first."""
    across = columns_for(sheet, 0, width_mm)
    sheet.heights |= {0: 9, 1: round(note_height(words, width_mm), 1)}
    text(sheet, 0, 0, title, TITLE, across)
    text(sheet, 1, 0, words, NOTE, across)


def tiles(sheet: Sheet, top: int, shape: Shape, captions: list[str], across: int = 0) -> Cells:
    """The last two axes as captioned grids in reading order, `across` to a row or as fit."""
    height, width = shape[-2:]
    # Not the sheet's own cell size, which follows the numbers: addresses must follow shapes alone.
    side = max(6, min(LARGEST_CELL_MM, SCREEN_MM / (height + TILE_MARGIN)))
    caption_mm = min(24, max(map(len, captions)) * _LETTER_MM)
    pitch = max(width + 1, ceil(caption_mm / side))
    across = across or max(1, int(SCREEN_WIDTH_MM / side + 1) // pitch)
    down, along = np.divmod(np.arange(len(captions)), across)
    corners = sheet.at(top, 0).shifted(down * (height + (2 if side < 9 else 1)), along * pitch)
    sheet.add(corners, captions, CAPTION, merge=(1, pitch))
    return (
        corners[:, None, None].shifted(*np.indices((height, width))).shifted(1, 0).reshape(*shape)
    )
