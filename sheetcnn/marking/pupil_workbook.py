"""One returned workbook. A sheet is read only once something needs it."""

from collections.abc import Callable
from typing import BinaryIO

from sheetcnn.limits import MAX_FORMULA_LENGTH
from sheetcnn.marking import shorthand
from sheetcnn.packs.scheme import Scheme
from sheetcnn.spreadsheet.formula import Place
from sheetcnn.spreadsheet.read.cells import Address
from sheetcnn.spreadsheet.read.workbook import ReadBook, ReadCell, ReadSheet, read_workbook
from sheetcnn.spreadsheet.tokens import UNREADABLE, Parsed, Token, parse, tokenize

_DEEPEST_NAME = 8  # names that are defined by other names
_LONGEST = 2 * MAX_FORMULA_LENGTH  # once spelt out; a longer formula goes to the teacher


class PupilWorkbook:
    def __init__(self, stream: BinaryIO, scheme: Scheme) -> None:
        self._stream, self.window = stream, scheme.window
        self._sheets: dict[str, ReadSheet] = {}
        self.parts: dict[Address, Place] = {}  # each cell's place within its array formula
        sheets = {*scheme.given_sheets, *scheme.added_sheets}
        unusual = sheets - {grid.sheet for grid in scheme.reads}
        book = self._read(lambda name: name.lower() not in unusual)
        self.titles = {name.lower(): name for name in book.sheet_names}
        self.added = [name for name in self.titles if name not in sheets]
        self._names = {name.lower(): formula for name, formula in book.names.items()}
        self._needs_spelling_out = {name.rpartition("!")[2].upper() for name in book.names}
        self._needs_spelling_out |= {"INDIRECT", "ANCHORARRAY"}  # as the names of functions
        self._tables = {name.lower(): table for name, table in book.tables.items()}

    def _read(self, wanted: Callable[[str], bool]) -> ReadBook:
        rows, columns = self.window
        book = read_workbook(self._stream, max_rows=rows, max_columns=columns, sheets=wanted)
        for name, sheet in book.items():
            self._share_out_arrays(name.lower(), sheet.cells)
            self._sheets[name.lower()] = sheet
        return book

    def _share_out_arrays(self, sheet: str, cells: dict[Place, ReadCell]) -> None:
        """Give each cell of an array formula that formula."""
        room = self.window[0] * self.window[1]  # arrays cannot overlap, unless the file is damaged
        for (top, left), first in [item for item in cells.items() if item[1].array]:
            for row in range(top, min(top + first.span[0], self.window[0])):
                for column in range(left, min(left + first.span[1], self.window[1])):
                    if (room := room - 1) < 0:
                        return
                    value = cells.get((row, column), ReadCell(None)).value
                    cells[row, column] = first._replace(value=value)
                    self.parts[sheet, row, column] = row - top, column - left

    def sheet(self, name: str) -> ReadSheet:
        """The sheet of this name in lower case, or an empty sheet if there is none."""
        if name in self.titles and name not in self._sheets:
            self._read(lambda title: title.lower() == name)
        return self._sheets.setdefault(name, ReadSheet())

    def _span(self, at: Address) -> Place:
        return self.sheet(at[0]).cells.get(at[1:], ReadCell(None)).span

    def _has_shorthand(self, parsed: Parsed) -> bool:
        return (
            bool(parsed.names)
            or not self._needs_spelling_out.isdisjoint(parsed.functions)
            or any(":" in reference.sheet for reference in parsed.references)
        )

    def _spelt_out(self, token: Token, at: Address, has_indirect: bool) -> str:
        if token.kind == "cells" and ":" in token.sheet:
            return shorthand.each_sheet(token, list(self.titles))
        if token.kind == "constant" and has_indirect:
            return shorthand.excel_address(token, self.titles)
        name = token.text.lower().rpartition("!")[2].removesuffix("(")
        if token.kind == "name" and (table := self._tables.get(token.text.lower().split("[")[0])):
            return shorthand.table_cells(token, table, at[1])
        meaning = self._names.get(f"{token.sheet or at[0]}!{name}") or self._names.get(name)
        is_name = token.kind in ("name", "call")
        return shorthand.defined_name(token, meaning) if is_name and meaning else token.text

    def parsed(self, at: Address) -> Parsed:
        """The formula in this cell, with its shorthand spelt out."""
        sheet, formula = at[0], self.sheet(at[0]).cells[at[1:]].formula or ""
        for _ in range(_DEEPEST_NAME):
            if len(formula) > _LONGEST or not self._has_shorthand(parsed := parse(formula, sheet)):
                break
            before, formula = formula, ""
            for token in tokenize(shorthand.with_spills(before, sheet, self._span)):
                if len(formula) <= _LONGEST:
                    formula += self._spelt_out(token, at, "INDIRECT" in parsed.functions)
            if formula == before:
                break
        return parse(formula if len(formula) <= _LONGEST else UNREADABLE, sheet)
