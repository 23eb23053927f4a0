"""Names, tables, spills and runs of sheets in a formula, spelt out as the cells that they mean."""

import re
from collections.abc import Callable, Container

from sheetcnn.spreadsheet.dialects import area_name
from sheetcnn.spreadsheet.formula import Place
from sheetcnn.spreadsheet.read.cells import Address, ReadTable
from sheetcnn.spreadsheet.tokens import Token, area_bounds, on_sheet, tokenize

_TABLE_ITEM = re.compile(r"\[((?:'.|[^\[\]'])++)\]")  # an apostrophe escapes what follows it
_CALC_SHEET = re.compile(r""""\$?(?:'([^']+)'|([^.]+))\.""")


def defined_name(token: Token, meaning: str) -> str:
    """The formula that a name stands for. Only a LAMBDA can be called."""
    if token.kind == "call":
        return f"{meaning}(" if meaning.upper().startswith("LAMBDA(") else token.text
    return meaning if len(tokenize(meaning)) == 1 else f"({meaning})"


def table_cells(token: Token, table: ReadTable, row: int) -> str:
    """Table1[[#This Row],[x]] becomes a cell, and Table1[x] a range."""
    top, left, bottom, right = table.bounds
    first, last = top + table.header_rows, bottom - table.total_rows
    parts = {
        "#all": (top, bottom),
        "#data": (first, last),
        "#headers": (top, top),
        "#totals": (bottom, bottom),
        "#this row": (row, row),
    }
    names = {name.lower(): left + n for n, name in enumerate(table.columns)}
    items = _TABLE_ITEM.findall(token.text.lower())
    rows = [at for item in items if item in parts for at in parts[item]] or [first, last]
    named = [re.sub("'(.)", r"\1", item) for item in items if item not in parts]
    if not names.keys() >= set(named):
        return token.text
    columns = [names[name] for name in named] or [left, right]
    return on_sheet(table.sheet, area_name(min(rows), min(columns), max(rows), max(columns)))


def each_sheet(token: Token, sheets: list[str]) -> str:
    """Red:Blue!A1 becomes Red!A1,Green!A1,Blue!A1."""
    ends = token.sheet.split(":")
    if len(ends) != 2 or not set(ends) <= set(sheets):
        return token.text
    first, last = sorted(map(sheets.index, ends))
    return ",".join(on_sheet(sheet, token.name) for sheet in sheets[first : last + 1])


def excel_address(token: Token, sheets: Container[str]) -> str:
    """The text in Calc's INDIRECT("ReLU.A1") becomes "ReLU!A1"."""
    start = _CALC_SHEET.match(token.text)
    if not start or (sheet := start[1] or start[2]).lower() not in sheets:
        return token.text
    return '"' + on_sheet(sheet, token.text[start.end() :])


def with_spills(formula: str, home: str, span: Callable[[Address], Place]) -> str:
    """Excel stores B4#, all that spills from B4, as ANCHORARRAY(B4)."""
    tokens = tokenize(formula)
    texts = [token.text for token in tokens]
    for at, (call, cell, end) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if (call.name, cell.kind, end.text) == ("ANCHORARRAY", "cells", ")"):
            sheet, (top, left, _, _) = cell.sheet or home, area_bounds(cell.name)
            rows, columns = span((sheet, top, left))
            area = area_name(top, left, top + rows - 1, left + columns - 1)
            texts[at : at + 3] = on_sheet(sheet, area), "", ""
    return "".join(texts)
