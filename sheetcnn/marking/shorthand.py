"""Names, tables, spills and runs of sheets in a formula, spelt out as the cells that they mean."""

import re
from collections.abc import Callable

from sheetcnn.spreadsheet.dialects import area_name
from sheetcnn.spreadsheet.formula import Place
from sheetcnn.spreadsheet.read.cells import Address, ReadTable
from sheetcnn.spreadsheet.tokens import TOKEN, bounds_of, quoted, sheet_of

# Texts, and sheets' names in quotes, are matched so that they can be passed over.
_TEXT, _QUOTED = r'"(?:[^"]|"")*+"', r"'(?:[^']|'')*+'"
_ITEM = r"(?:'.|[^\[\]'])"  # an apostrophe escapes what follows it
_IN_TABLE = re.compile(rf"{_TEXT}|{_QUOTED}|([\w.]++)(\[(?:{_ITEM}|\[{_ITEM}*+\])*+\])?")
_SPILL = re.compile(rf"{_TEXT}|{_QUOTED}|\bANCHORARRAY\(((?:{_QUOTED}|[^()'])++)\)")
_SHEETS = re.compile(rf"{_TEXT}|({_QUOTED}|[\w.]++:[\w.]++)!([\w$:]++)|{_QUOTED}|[\w.!$]++")


def with_names(formula: str, home: str, meaning: Callable[[str, str], str | None]) -> str:
    """Each defined name replaced by `meaning(sheet, name)`."""

    def visit(token: re.Match[str]) -> str:
        found = token["name"] and meaning(sheet_of(token, home), token["name"].lower())
        if found and token["call"]:
            return f"{found}(" if found.upper().startswith("LAMBDA(") else token[0]
        if not found:
            return token[0]
        return found if TOKEN.fullmatch(found) else f"({found})"

    return TOKEN.sub(visit, formula)


def with_tables(formula: str, row: int, tables: dict[str, ReadTable]) -> str:
    """Table1[[#This Row],[x]] becomes a cell, and Table1[x] a range. Tables are in lower case."""

    def visit(found: re.Match[str]) -> str:
        table = tables.get((found[1] or "").lower())
        if table is None or formula.startswith(("!", "("), found.end()):
            return found[0]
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
        items = re.findall(rf"\[({_ITEM}+)\]", (found[2] or "").lower())
        rows = [at for item in items if item in parts for at in parts[item]] or [first, last]
        named = [re.sub("'(.)", r"\1", item) for item in items if item not in parts]
        if not names.keys() >= set(named):
            return found[0]
        columns = [names[name] for name in named] or [left, right]
        return quoted(table.sheet) + area_name(min(rows), min(columns), max(rows), max(columns))

    return _IN_TABLE.sub(visit, formula)


def with_spills(formula: str, home: str, span: Callable[[Address], Place]) -> str:
    """Excel stores B4#, all that spills from B4, as ANCHORARRAY(B4)."""

    def visit(found: re.Match[str]) -> str:
        token = TOKEN.fullmatch(found[1] or "")
        if not token or not token["cells"]:
            return found[0]
        sheet, (top, left, _, _) = sheet_of(token, home), bounds_of(token)
        rows, columns = span((sheet, top, left))
        return quoted(sheet) + area_name(top, left, top + rows - 1, left + columns - 1)

    return _SPILL.sub(visit, formula)


def with_each_sheet(formula: str, sheets: list[str]) -> str:
    """SUM(Red:Blue!A1) becomes SUM(Red!A1,Green!A1,Blue!A1)."""

    def visit(found: re.Match[str]) -> str:
        ends = (found[1] or "").strip("'").replace("''", "'").lower().split(":")
        if len(ends) != 2 or not set(ends) <= set(sheets):
            return found[0]
        first, last = sorted(map(sheets.index, ends))
        return ",".join(quoted(sheet) + found[2] for sheet in sheets[first : last + 1])

    return _SHEETS.sub(visit, formula)


def with_excel_addresses(formula: str, sheets: list[str]) -> str:
    """Calc's INDIRECT("ReLU.A1") becomes INDIRECT("'ReLU'!A1")."""
    start = re.compile(rf""""\$?'?({"|".join(map(re.escape, sheets))})'?\.""", re.IGNORECASE)
    return start.sub(lambda found: '"' + quoted(found[1]), formula)
