"""Panel: a sheet that a topic lays out by hand, with labels, editable numbers and formulas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sheetcnn.sheets import look
from sheetcnn.sheets.layout import heading, text
from sheetcnn.sheets.look import Palette, Shading
from sheetcnn.spreadsheet.formula import Cells, Formula, Term, as_formula
from sheetcnn.spreadsheet.functions import IF
from sheetcnn.spreadsheet.workbook import Allowed, Block, Highlight, Style, Workbook
from sheetcnn.topics.topic import Numbers
from sheetcnn.words import entry, words

NUMBER = Style(border=look.LINE, shrink=True)
GIVEN = look.editable(NUMBER)
_RULE = replace(look.NOTE, size=8)
VERDICT = Style(10, bold=True, colour=look.INK, align="left", shrink=True)
ORANGE, GREY = "D9541E", "6B7280"
SMALL_NUMBERS = Allowed(-1000, 1000)
Case = tuple[Formula, object, str]  # a test, whether it is true now, and the words to show


def with_decimals(decimals: int, size: float = 10) -> Style:
    return replace(NUMBER, decimals=decimals, size=size)


class Panel:
    """Adds a sheet. `table` is the id of its words in the catalogue; other ids are keys in that."""

    def __init__(
        self,
        workbook: Workbook,
        name: str,
        side: float,
        table: str,
        numbers: Numbers,
        palette: Palette,
    ) -> None:
        self.sheet = workbook.add_sheet(name, side, gridlines=False)
        self.table, self.numbers, self.palette = table, numbers, palette
        self.rules: dict[str, str] = {}  # by block, in place of the rule in its caption

    def words(self, id: str, **values: object) -> str:
        return words(f"{self.table}.{id}", **values)

    def heading(self, width_mm: float, **values: object) -> None:
        heading(self.sheet, self.words("title", **values), self.words("note", **values), width_mm)

    def label(
        self,
        top: int,
        left: int,
        id: str,
        style: Style = look.HEADING,
        across: int = 1,
        **values: object,
    ) -> Block:
        """Writes one text, or a list of texts down a column."""
        found = entry(f"{self.table}.{id}")
        shown = found if isinstance(found, list) else self.words(id, **values)
        return text(self.sheet, top, left, shown, style, across)

    def column_heads(self, top: int, left: int, id: str) -> None:
        text(self.sheet, top, left, [entry(f"{self.table}.{id}")], look.HEADER)

    def chart_titles(self, id: str) -> tuple[str, str, str]:
        return self.words(f"{id}.title"), self.words(f"{id}.x"), self.words(f"{id}.y")

    def caption(self, name: str, top: int, left: int, across: tuple[int, int]) -> tuple[int, int]:
        """Writes a block's label and rule, each so many columns across. Returns the cell below."""
        label, rule = entry(f"{self.table}.captions")[name]
        text(self.sheet, top, left, label, look.HEADING, across[0])
        text(self.sheet, top + 1, left, self.rules.get(name, rule), _RULE, across[1])
        return top + 2, left

    def given(
        self,
        name: str,
        cells: Cells,
        allowed: Allowed = SMALL_NUMBERS,
        style: Style = GIVEN,
        merge: tuple[int, int] = (1, 1),
    ) -> Block:
        """Adds an editable block, with its values from `numbers`."""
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
        """Adds one editable number, such as a learning rate."""
        cell = self.sheet.at(top, left)
        return self.given(name, cell, allowed, look.CONTROL, (1, across)).cells.fixed()

    def calculated(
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

    def remark(
        self, top: int, left: int, cases: Sequence[Case], otherwise: str = "", across: int = 1
    ) -> None:
        """Adds a formula that shows the words of the first true case, or else `otherwise`."""
        now = otherwise
        formula: Term = otherwise
        for test, is_true, said in reversed(cases):
            now, formula = said if is_true else now, IF(test, said, formula)
        text(self.sheet, top, left, now, VERDICT, across, formula=as_formula(formula))

    def coloured(self, cells: Cells) -> Cells:
        look.shade(self.sheet, cells, Shading(self.palette))
        return cells
