"""An embedded spreadsheet engine, formualizer. Rows and columns count from 0 here too.

It needs no NumPy, so that marking's second process starts quickly.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import formualizer

from sheetcnn.spreadsheet.read.cells import Address, CellValue, ErrorValue


def new_book(sheets: Iterable[str]) -> formualizer.Workbook:
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    config = formualizer.WorkbookConfig(eval_config=settings, enable_changelog=False)
    book = formualizer.Workbook(config=config)
    for name in sheets:
        book.add_sheet(name)
    return book


def _value(found: Any) -> CellValue:
    if isinstance(found, dict):
        return ErrorValue(found["kind"])
    return found if isinstance(found, float | int | None) else str(found)


def calculate(
    sheets: Iterable[str],
    formulas: Iterable[tuple[Address, str]],
    inputs: Sequence[Address],
    runs: Iterable[Iterable[Any]],
    wanted: Sequence[Address],
    functions: Mapping[str, Callable[..., Any]] | None = None,
) -> list[list[CellValue]]:
    """For each run's values of the inputs, those of the wanted cells.

    Formulas are in Excel's syntax, without the `=`. They may call the `functions` too.
    """
    book = new_book(sheets)
    for name, function in (functions or {}).items():
        book.register_function(name, function)
    for (sheet, row, column), formula in formulas:
        book.set_formula(sheet, row + 1, column + 1, f"={formula}")
    results = []
    for values in runs:
        for (sheet, row, column), value in zip(inputs, values, strict=True):
            book.set_value(sheet, row + 1, column + 1, value)
        book.evaluate_all()
        results.append(
            [_value(book.get_value(sheet, row + 1, column + 1)) for sheet, row, column in wanted]
        )
    return results
