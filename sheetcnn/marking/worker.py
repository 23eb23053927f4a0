"""The process in which pupils' formulas are calculated, so that a runaway one ends only this.

It adds functions that pupils use and the engine lacks. rewrite.py puts them into formulas.
"""

import faulthandler
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import formualizer
from formualizer import ExcelEvaluationError

from sheetcnn.spreadsheet.engine import calculate, new_book
from sheetcnn.spreadsheet.read.cells import ErrorValue

_WRONG_VALUE = {"type": "Error", "kind": "Value"}
_R1C1 = re.compile(r"R(\[-?\d+\]|\d*)C(\[-?\d+\]|\d*)", re.IGNORECASE)


def _grid(value: Any) -> list[list[Any]]:
    return value if isinstance(value, list) else [[value]]


def _matrix_product(left: Any, right: Any) -> Any:
    """MMULT. As in Excel, it takes numbers alone: no text and no empty cell."""
    rows, others = _grid(left), _grid(right)
    are_numbers = all(isinstance(x, float | int) for line in rows + others for x in line)
    if not are_numbers or len(rows[0]) != len(others):
        return _WRONG_VALUE
    columns = list(zip(*others, strict=True))
    return [
        [sum(x * y for x, y in zip(row, column, strict=True)) for column in columns] for row in rows
    ]


@cache
def _spare_book(function: str, arguments: int) -> formualizer.Workbook:
    book, cells = new_book(["s"]), (f"A{row + 1}" for row in range(arguments))
    book.set_formula("s", 1, 2, f"={function}({','.join(cells)})")
    return book


@lru_cache(maxsize=1 << 16, typed=True)
def _once(function: str, *values: Any) -> Any:
    book = _spare_book(function, len(values))
    for row, value in enumerate(values):
        book.set_value("s", row + 1, 1, value)
    book.evaluate_all()
    return book.get_value("s", 1, 2)


def _each(function: str, *arguments: Any) -> Any:
    """The engine's own function, on every cell of arrays. A lone row or column repeats."""
    grids = list(map(_grid, arguments))
    rows, columns = max(map(len, grids)), max(len(grid[0]) for grid in grids)

    def at(row: int, column: int) -> Any:
        lines = (grid[row if len(grid) > 1 else 0] for grid in grids)
        values = [line[column if len(line) > 1 else 0] for line in lines]
        return next((x for x in values if isinstance(x, dict)), None) or _once(function, *values)

    found = [[at(row, column) for column in range(columns)] for row in range(rows)]
    return found if rows * columns > 1 else found[0][0]


def _as_a1(text: str, is_a1: Any, row: float, column: float) -> str:
    """An address such as ReLU!R2C[-1], seen from this row and column, in the usual style."""
    if is_a1:
        return text

    def number(part: str, own: float) -> int:
        return int(part) if part.isdigit() else int(own) + int(part.strip("[]") or 0)

    sheet, sign, cells = text.rpartition("!")
    ends = [_R1C1.fullmatch(end) for end in cells.split(":")]
    names = [_once("ADDRESS", number(e[1], row), number(e[2], column)) if e else "?" for e in ends]
    return sheet + sign + ":".join(names)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "SHEETCNN.MMULT": _matrix_product,
    "SHEETCNN.EACH": _each,
    "SHEETCNN.AS_A1": _as_a1,
}


def main(seconds: float, most_bytes: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses, and the limit may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    answer = None  # the first says that the engine has started
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        sheets, formulas, inputs, runs, wanted = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # it works while the engine is busy
        try:
            answer = calculate(sheets, formulas, inputs, runs, wanted, _FUNCTIONS)
        except ExcelEvaluationError:
            answer = [[ErrorValue("Error")] * len(wanted)] * len(runs)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
