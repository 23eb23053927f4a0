"""What the text of a formula, in Excel's syntax, refers to and calls."""

import re
from functools import lru_cache
from typing import NamedTuple

from sheetcnn.limits import LAST_COLUMN, LAST_ROW
from sheetcnn.spreadsheet.dialects import area_name, column_number
from sheetcnn.spreadsheet.formula import Bounds

NOWHERE = "*"  # an empty sheet, with a name that no workbook allows
LOOK_UPS = frozenset({"OFFSET", "INDEX", "INDIRECT"})
POSITIONS = frozenset({"ROW", "ROWS", "COLUMN", "COLUMNS"})
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d{1,7}"
TOKEN = re.compile(
    rf"""  (?P<text> "(?:[^"]|"")*+" | \#[A-Z/0]+[!?]? )
         | (?: (?P<sheet> '(?:[^']|'')*+' | [\w.]++ ) ! )?
           (?: (?P<cells> {_COLUMN}{_ROW} (?: : (?:(?P=sheet)!)? {_COLUMN}{_ROW} )?
                          | {_COLUMN}:{_COLUMN} | {_ROW}:{_ROW} ) (?![\w.(!])
             | (?P<name> [^\W\d][\w.]*+ ) (?P<call> \s*+\( )? )
         | [\w.]++ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_END = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?")


class Reference(NamedTuple):
    sheet: str
    bounds: Bounds
    fixed: tuple[bool, bool, bool, bool]  # whether each of the bounds has a $
    caller: str  # the function whose first argument it starts, if any


class Parsed(NamedTuple):
    text: str  # with sheets named as the engine knows them
    references: tuple[Reference, ...]
    functions: tuple[str, ...]
    names: tuple[str, ...]  # that are neither functions nor cells
    skeleton: str  # its operators and numbers, but for those that only pick cells

    @property
    def read(self) -> list[Reference]:
        """The references whose values matter, unlike that in ROW(A1)."""
        return [each for each in self.references if each.caller not in POSITIONS]


def quoted(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'!"


def sheet_of(token: re.Match[str], home: str) -> str:
    name = token["sheet"] or ""
    return (name[1:-1].replace("''", "'") if name.startswith("'") else name).lower() or home


def _ends(token: re.Match[str]) -> list[str]:
    return [end.rpartition("!")[2] for end in token["cells"].upper().split(":")]


def bounds_of(token: re.Match[str]) -> Bounds:
    return _reference("", _ends(token), "").bounds


def area_bounds(area: str) -> Bounds:
    """Of an address such as A1 or A1:C3."""
    return _reference("", area.split(":"), "").bounds


def _in_order(reference: Reference, ends: list[str]) -> list[str]:
    """Applications read C3:A1 as A1:C3, which is the only way round that the engine takes."""
    if area_bounds(ends[0])[:2] == reference.bounds[:2]:
        return ends
    return area_name(*reference.bounds).split(":")


def _reference(sheet: str, ends: list[str], caller: str) -> Reference:
    corners, fixed = [], []
    for end, whole in ((ends[0], (1, 1)), (ends[-1], (LAST_ROW, LAST_COLUMN))):
        found = _END.fullmatch(end)
        assert found
        column_sign, letters, row_sign, digits = found.groups("")
        column = column_number(letters) + 1
        corners.append((int(digits or whole[0]) - 1, (column or whole[1]) - 1))
        fixed += [bool(row_sign), bool(column_sign)]
    rows, columns = zip(*corners, strict=True)
    bounds = min(rows), min(columns), max(rows), max(columns)
    return Reference(sheet, bounds, (fixed[0], fixed[1], fixed[2], fixed[3]), caller)


@lru_cache(maxsize=4096)
def parse(formula: str, home: str) -> Parsed:
    """`home` is the sheet that the formula is on."""
    references, functions, names, skeleton = [], [], [], []
    open_calls: list[str] = []
    caller = ""

    def visit(token: re.Match[str]) -> str:
        nonlocal caller
        text, first_of, caller = token[0], caller, ""
        if token["cells"]:
            ends = _ends(token)
            references.append(_reference(sheet_of(token, home), ends, first_of))
            # The engine takes ROW(A1) in A1 for a circular reference. Any sheet gives the same.
            sheet = NOWHERE if first_of in POSITIONS else references[-1].sheet
            return quoted(sheet) * (sheet != home) + ":".join(_in_order(references[-1], ends))
        if token["call"]:
            caller = token["name"].upper()
            functions.append(caller)
            open_calls.append(caller)
        elif token["name"]:
            names.append(token["name"])
        elif text == "(":
            open_calls.append("")
        elif text == ")":
            del open_calls[-1:]
        elif text not in ",:" and LOOK_UPS.isdisjoint(open_calls):
            skeleton.append(text)
        return text

    text = TOKEN.sub(visit, formula)
    return Parsed(text, tuple(references), tuple(functions), tuple(names), " ".join(skeleton))
