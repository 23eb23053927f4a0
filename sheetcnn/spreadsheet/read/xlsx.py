"""The cells of an .xlsx file, streamed from its sheets' XML."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from sheetcnn.spreadsheet.addresses import column_number
from sheetcnn.spreadsheet.read.cells import (
    CellValue,
    ErrorValue,
    ReadBook,
    ReadCell,
    ReadSheet,
    ReadTable,
    Request,
    days,
    finite,
)
from sheetcnn.spreadsheet.read.package import Attributes, Package, local, new_parser

DATE_FORMATS = {*range(14, 23), *range(27, 37), 45, 46, 47, *range(50, 59)}  # ECMA-376, 18.8.30
PERCENT_FORMATS = {9, 10}
FORMAT_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
NEWER_FUNCTION = re.compile(r'("[^"]*")|_xl(?:fn|ws)\.')
ADDRESS = re.compile(r"([A-Z]{1,3})([1-9]\d*)")
# Google Sheets may export a formula's error as its text. The last is for one that it cannot read.
_ERRORS_AS_TEXT = {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"}


def read_xlsx(package: Package, request: Request) -> ReadBook:
    """A book with no sheets if the package is some other Office document."""
    book = ReadBook()
    main = dict(_related(package, "").values()).get("officeDocument", "")
    if not main.endswith(".xml"):
        return book
    elements = package.elements(main)
    if elements[0][0] != "workbook":
        return book
    related = _related(package, main)
    parts = dict(related.values())
    strings = _shared_strings(package, parts.get("sharedStrings", ""))
    notations = _notations(package, parts.get("styles", ""))
    for tag, attributes, text in elements:
        if tag == "sheet":
            name = attributes["name"]
            book.sheet_names.append(name)
            kind, part = related[attributes["id"]]
            book.tables |= _tables(package, part, name)
            if kind == "worksheet" and request.wants(name):
                book[name] = ReadSheet(hidden=attributes.get("state", "visible") != "visible")
                reader = _Reader(book[name], request.end_of(name), request, strings, notations)
                package.parse(part, reader.parser)
        elif tag == "definedName" and not attributes["name"].startswith("_xlnm."):
            owner = attributes.get("localSheetId")
            scope = f"{book.sheet_names[int(owner)]}!" if owner else ""
            book.names[scope + attributes["name"]] = _as_typed("".join(text).strip())
    return book


def _links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _related(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that this one refers to, by id."""
    folder = posixpath.dirname(part)
    return {
        link["Id"]: (
            posixpath.basename(link["Type"]),
            posixpath.normpath(posixpath.join(folder, unquote(link["Target"]))).lstrip("/"),
        )
        for tag, link, _ in package.elements(_links_part(part))
        if tag == "Relationship"
    }


def _tables(package: Package, sheet_part: str, sheet: str) -> dict[str, ReadTable]:
    tables = {}
    links = _related(package, sheet_part) if _links_part(sheet_part) in package else {}
    for kind, part in links.values():
        if kind == "table" and part in package:
            (_, table, _), *inside = package.elements(part)
            corners = table["ref"].split(":")
            tables[table["displayName"]] = ReadTable(
                sheet,
                (*_place(corners[0]), *_place(corners[-1])),
                int(table.get("headerRowCount", 1)),
                int(table.get("totalsRowCount", 0)),
                tuple(_unescape(each["name"]) for tag, each, _ in inside if tag == "tableColumn"),
            )
    return tables


def _shared_strings(package: Package, part: str) -> list[str]:
    strings: list[list[str]] = []
    phonetic = False  # a guide to pronunciation follows the text, and is no part of it

    def start(tag: str, _: Attributes) -> None:
        nonlocal phonetic
        tag = local(tag)
        if tag == "si":
            strings.append([])
        phonetic = tag == "rPh" or (phonetic and tag != "si")
        parser.CharacterDataHandler = strings[-1].append if tag == "t" and not phonetic else None

    if part in package:
        parser = new_parser(start)
        parser.EndElementHandler = lambda _: setattr(parser, "CharacterDataHandler", None)
        package.parse(part, parser)
    return [_unescape("".join(runs)) for runs in strings]


def _notations(package: Package, part: str) -> dict[str, str]:
    """By cell style: "date" or "percent" if it shows a number so, as when 1/9 or 5% is typed."""
    formats = {str(number): "date" for number in DATE_FORMATS}
    formats |= {str(number): "percent" for number in PERCENT_FORMATS}
    styles: list[str] = []

    def start(tag: str, attributes: Attributes) -> None:
        tag = local(tag)
        if tag == "numFmt":
            code = FORMAT_LITERALS.sub("", attributes.get("formatCode", ""))
            other = "percent" if "%" in code else ""
            formats[attributes["numFmtId"]] = "date" if re.search("[dmyhs]", code, re.I) else other
        elif tag == "cellXfs":
            styles.clear()  # those before it were named styles
        elif tag == "xf":
            styles.append(formats.get(attributes.get("numFmtId", ""), ""))

    if part in package:
        package.parse(part, new_parser(start))
    return {str(index): notation for index, notation in enumerate(styles)}


class _Reader:
    def __init__(
        self,
        sheet: ReadSheet,
        end_row: float,
        request: Request,
        strings: list[str],
        notations: dict[str, str],
    ) -> None:
        self.parser = new_parser(self._start)
        self.parser.EndElementHandler = self._end
        self._sheet, self._end_row, self._request = sheet, end_row, request
        self._strings, self._notations = strings, notations
        self._row = self._column = -1
        self._cell: Attributes = {}
        self._formula_kind: Attributes | None = None
        self._formula: list[str] = []
        self._stored: list[str] = []
        self._inline: list[str] = []  # some programs store a string both inline and as a value
        self._phonetic = False
        self._shared: dict[str, Callable[[int, int], str]] = {}

    def _start(self, tag: str, attributes: Attributes) -> None:
        tag = local(tag)
        if tag == "c":
            self._cell, self._formula_kind, self._phonetic = attributes, None, False
            self._stored, self._inline, self._formula = [], [], []
            if "r" in attributes:
                self._row, self._column = _place(attributes["r"])
            else:
                self._column += 1
        elif tag == "v":
            self.parser.CharacterDataHandler = self._stored.append
        elif tag == "t" and not self._phonetic:
            self.parser.CharacterDataHandler = self._inline.append
        elif tag == "f":
            self._formula_kind = attributes
            self.parser.CharacterDataHandler = self._formula.append
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if self._row >= self._end_row:
                self.parser.StartElementHandler = self.parser.EndElementHandler = None
        elif tag == "rPh":
            self._phonetic = True

    def _end(self, tag: str) -> None:
        self.parser.CharacterDataHandler = None
        tag = local(tag)
        if tag == "c" and (self._stored or self._inline or self._formula_kind is not None):
            self._keep_cell()
        elif tag == "sheetData":
            self.parser.StartElementHandler = self._start_after_cells
            self.parser.EndElementHandler = self._end_after_cells

    def _start_after_cells(self, tag: str, attributes: Attributes) -> None:
        if local(tag) == "dataValidation":
            self._cell, self._stored = attributes, []
        elif local(tag) in ("formula1", "formula2"):
            self.parser.CharacterDataHandler = self._stored.append

    def _end_after_cells(self, tag: str) -> None:
        """Keep a validation that allows the numbers between two others."""
        self.parser.CharacterDataHandler, rule = None, self._cell
        is_number = rule.get("type") in ("whole", "decimal")
        is_between = rule.get("operator", "between") == "between"
        if local(tag) == "dataValidation" and is_number and is_between:
            with suppress(ValueError):  # its limits may be formulas, and its area whole columns
                low, high = map(float, self._stored)
                for first, *rest in (area.split(":") for area in rule.get("sqref", "").split()):
                    area = (*_place(first), *_place(rest[0] if rest else first))
                    self._sheet.validations.append((area, (low, high, rule["type"] == "whole")))

    def _keep_cell(self) -> None:
        row, column, kind = self._row, self._column, self._formula_kind
        value, formula, span = self._value(), "".join(self._formula), None
        if kind is None and value == "":
            return
        if kind and formula and kind.get("t") == "shared":
            self._shared[kind["si"]] = _filler(formula, row, column)
        if row >= self._request.rows or column >= self._request.columns:
            self._sheet.clipped = True
            return
        if kind and not formula and kind.get("t") == "shared":
            formula = self._shared[kind["si"]](row, column)
        elif kind and kind.get("t") == "array":
            bottom, right = _place(kind["ref"].rpartition(":")[2])
            span = (bottom - row + 1, right - column + 1)
        if value is None and not formula:
            return
        notation = self._notations.get(self._cell.get("s", "0"))
        is_date = isinstance(value, float) and (notation == "date" or self._cell.get("t") == "d")
        is_percent = isinstance(value, float) and notation == "percent"
        self._request.count(1)
        self._sheet.cells[row, column] = ReadCell(
            value, _as_typed(formula) or None, span is not None, span or (1, 1), is_date, is_percent
        )

    def _value(self) -> CellValue:
        kind, stored = self._cell.get("t", "n"), "".join(self._stored)
        if self._inline and (kind == "inlineStr" or not stored):
            return _unescape("".join(self._inline))
        if kind == "str" and stored in _ERRORS_AS_TEXT:
            return ErrorValue(stored)
        if kind in ("str", "inlineStr"):
            return _unescape(stored)
        if not stored:
            return None
        if kind == "n":
            return finite(stored)
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return stored in ("1", "true")
        return ErrorValue(stored) if kind == "e" else days(stored)


@lru_cache(maxsize=4096)
def _place(address: str) -> tuple[int, int]:
    if not (match := ADDRESS.fullmatch(address)):
        raise ValueError(f"an address of {address}")
    return int(match[2]) - 1, column_number(match[1])


def _unescape(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


@lru_cache(maxsize=4096)  # the workbooks of a class have most of their formulas in common
def _as_typed(formula: str) -> str:
    """Without the prefixes on newer functions. _xlpm. stays: it tells LET's names from others."""
    return NEWER_FUNCTION.sub(r"\1", formula) if "_xl" in formula else formula


def _filler(formula: str, first_row: int, first_column: int) -> Callable[[int, int], str]:
    """Excel stores a filled formula once. This gives it as it reads at any (row, column)."""
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        translator = Translator(f"={formula}", "A1")
    except TokenizerError as error:
        raise ValueError(f"a formula of {formula}") from error

    def at(row: int, column: int) -> str:
        try:
            moved = translator.translate_formula(None, row - first_row, column - first_column)
        except TranslatorError:
            return "#REF!"
        return str(moved)[1:]

    return at
