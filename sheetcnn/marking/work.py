"""One returned workbook. A sheet is read only once something needs it."""

from collections.abc import Callable
from typing import BinaryIO

from sheetcnn.limits import MAX_FORMULA_LENGTH
from sheetcnn.marking import shorthand
from sheetcnn.packs.scheme import Scheme
from sheetcnn.spreadsheet.formula import Place
from sheetcnn.spreadsheet.read.cells import Address
from sheetcnn.spreadsheet.read.workbook import Cell, ReadBook, ReadSheet, read_workbook
from sheetcnn.spreadsheet.tokens import Parsed, parse

_DEEPEST_NAME = 8  # names that are defined by other names


class Work:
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
        self._callable = {name.rpartition("!")[2].upper() for name in book.names}
        self._tables = {name.lower(): table for name, table in book.tables.items()}

    def _read(self, wanted: Callable[[str], bool]) -> ReadBook:
        rows, columns = self.window
        book = read_workbook(self._stream, max_rows=rows, max_columns=columns, sheets=wanted)
        for name, sheet in book.items():
            self._share_out_arrays(name.lower(), sheet.cells)
            self._sheets[name.lower()] = sheet
        return book

    def _share_out_arrays(self, sheet: str, cells: dict[Place, Cell]) -> None:
        """Give each cell of an array formula that formula."""
        room = self.window[0] * self.window[1]  # arrays cannot overlap, unless the file is damaged
        for (top, left), first in [item for item in cells.items() if item[1].array]:
            for row in range(top, min(top + first.span[0], self.window[0])):
                for column in range(left, min(left + first.span[1], self.window[1])):
                    if (room := room - 1) < 0:
                        return
                    value = cells.get((row, column), Cell(None)).value
                    cells[row, column] = first._replace(value=value)
                    self.parts[sheet, row, column] = row - top, column - left

    def sheet(self, name: str) -> ReadSheet:
        """An empty one if there is none."""
        if name in self.titles and name not in self._sheets:
            self._read(lambda title: title.lower() == name)
        return self._sheets.setdefault(name, ReadSheet())

    def _meaning(self, sheet: str, name: str) -> str | None:
        return self._names.get(f"{sheet}!{name}") or self._names.get(name)

    def _span(self, at: Address) -> Place:
        return self.sheet(at[0]).cells.get(at[1:], Cell(None)).span

    def _has_names(self, parsed: Parsed) -> bool:
        return bool(parsed.names) or not self._callable.isdisjoint(parsed.functions)

    def parsed(self, at: Address) -> Parsed:
        """The formula in this cell, with its shorthand spelt out."""
        sheet, formula = at[0], self.sheet(at[0]).cells[at[1:]].formula or ""
        for _ in range(_DEEPEST_NAME):
            if len(formula) > MAX_FORMULA_LENGTH or not self._has_names(parse(formula, sheet)):
                break
            formula = shorthand.with_tables(formula, at[1], self._tables)
            formula = shorthand.with_names(formula, sheet, self._meaning)
        if ":" in formula:
            formula = shorthand.with_each_sheet(formula, list(self.titles))
        if "ANCHORARRAY" in formula:
            formula = shorthand.with_spills(formula, sheet, self._span)
        if len(formula) > 2 * MAX_FORMULA_LENGTH:
            formula = "TOO.LONG()"  # as a function that the engine lacks, it goes to the teacher
        if "INDIRECT" in parse(formula, sheet).functions:
            formula = shorthand.with_excel_addresses(formula, list(self.titles))
        return parse(formula, sheet)
