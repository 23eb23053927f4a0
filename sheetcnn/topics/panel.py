"""A lesson's sheet that is laid out by hand: its givens, its workings and their captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from sheetcnn.arrays import Array
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import text
from sheetcnn.sheets.look import Palette, Shading
from sheetcnn.spreadsheet.formula import Cells, Formula, Term, as_formula
from sheetcnn.spreadsheet.functions import IF
from sheetcnn.spreadsheet.workbook import Allowed, Block, Highlight, Sheet, Style

NUMBER = Style(border=look.LINE, shrink=True)
GIVEN = look.editable(NUMBER)
RULE = replace(look.NOTE, size=8)
VERDICT = Style(10, bold=True, colour=look.INK, align="left", shrink=True)
ORANGE, GREY = "D9541E", "6B7280"
SMALL_NUMBERS = Allowed(-1000, 1000)


def fixed(decimals: int, size: float = 10) -> Style:
    return replace(NUMBER, decimals=decimals, size=size)


def first_true(cases: Sequence[tuple[Formula, object, str]], otherwise: str) -> tuple[str, Formula]:
    """A live remark and its words as they stand. A case is a test, its outcome now, and words."""
    now: str = otherwise
    formula: Term = otherwise
    for test, outcome, words in reversed(cases):
        now, formula = words if outcome else now, IF(test, words, formula)
    return now, as_formula(formula)


@dataclass(frozen=True, eq=False)
class Panel:
    """`numbers` holds the values of the editable blocks, by name."""

    sheet: Sheet
    numbers: Mapping[str, Array]
    palette: Palette

    def say(
        self, top: int, left: int, words: ArrayLike, style: Style = look.HEADING, across: int = 1
    ) -> Block:
        return text(self.sheet, top, left, words, style, across)

    def given(
        self,
        name: str,
        cells: Cells,
        allowed: Allowed = SMALL_NUMBERS,
        style: Style = GIVEN,
        merge: tuple[int, int] = (1, 1),
    ) -> Block:
        values = np.reshape(self.numbers[name], cells.shape)
        return self.sheet.add(cells, values, style, name=name, allowed=allowed, merge=merge)

    def black_and_white(self, name: str, cells: Cells, digits: bool) -> Cells:
        """Editable pictures, black at −1 and white at 1. Small ones are clearer without digits."""
        style = GIVEN if digits else Style(7, border=look.LINE, notation="hidden")
        self.given(name, cells, Allowed(-1, 1), style)
        area = cells.whole()
        dark = area.first.fixed(False, False) < 0
        self.sheet.rules.append(Highlight(area, ((dark, Style(fill="1B1B1F", colour=look.WHITE)),)))
        return cells

    def control(self, name: str, top: int, left: int, allowed: Allowed, across: int = 1) -> Cells:
        """One number to play with."""
        cell = self.sheet.at(top, left)
        return self.given(name, cell, allowed, look.CONTROL, (1, across)).cells.fixed()

    def work(
        self,
        name: str | None,
        top: int,
        left: int,
        values: ArrayLike,
        formula: Formula,
        style: Style = NUMBER,
    ) -> Cells:
        cells = self.sheet.at(top, left, np.shape(values))
        return self.sheet.add(cells, values, style, formula, name=name).cells

    def remark(self, top: int, left: int, remark: tuple[str, Formula], across: int = 1) -> None:
        text(self.sheet, top, left, remark[0], VERDICT, across, formula=remark[1])

    def coloured(self, cells: Cells) -> Cells:
        look.shade(self.sheet, cells, Shading(self.palette))
        return cells
