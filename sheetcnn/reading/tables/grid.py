"""Grids of numbers: typed rows, files and the built-in kernels."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from sheetcnn import catalogue
from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_SIDE
from sheetcnn.reading.tables import numbers
from sheetcnn.reading.tables.numbers import parse_number, quote, to_number
from sheetcnn.reading.tables.rows import TABLE_ENDINGS, Table, read_table

__all__ = ["parse_grid", "parse_number", "read_grid", "read_kernel"]

Rows = dict[int, list[str]]  # the filled rows, by their number in the file
NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity|∞|n/?a|null|none|true|false)|#\S+[!?A]|=.*", re.I)
COUNTER_HEADINGS = ("", "#", "id", "no", "no.", "index", "row")


def read_kernel(name_rows_or_file: str | Path) -> Array:
    """A built-in kernel by name, typed rows, or a file (of a workbook, its sheet Kernel)."""
    text = str(name_rows_or_file)
    try:
        path = catalogue.find("kernels", name_rows_or_file)
    except SheetcnnError:
        typed = re.match(r"[\s\[(]*([-+−–]?(\.?\d|nan\b|inf\b)|$)", text, re.I) or ";" in text
        if not typed or isinstance(name_rows_or_file, Path) or text.endswith(TABLE_ENDINGS):
            raise
        return parse_grid(text, "The kernel")
    if path in catalogue.built_in("kernels").values():
        _title, rows = path.read_text(encoding="utf-8").split("\n", 1)
        return parse_grid(rows)
    return _from_table(read_table(path, usual_sheet="Kernel"), str(path), "Kernel")


def read_grid(path: str | Path, sheet: str | None = None) -> Array:
    """The grid in a file; of a workbook, that on `sheet`, or Input, or its only filled sheet."""
    return _from_table(read_table(Path(path), sheet, "Input"), str(path), sheet or "Input")


def parse_grid(text: str, name: str = "The grid") -> Array:
    """Typed rows such as "-1 0 1; -2 0 2; -1 0 1". Integers if every number is whole."""
    lines = _split_lines(re.split(r"[;\n]", re.sub(r"\]\s*,?\s*\[", ";", text)))
    return _to_array(dict(enumerate(filter(None, lines), 1)), name)


def _split_lines(lines: list[str]) -> list[list[str]]:
    """Split at spaces and commas. If spaces alone part any numbers, 2,5 is a decimal."""
    lines = [re.sub(r"(?<=\d) ?/ ?(?=\d)", "/", line).strip().strip("[],; ") for line in lines]
    spaced = any(re.search(r"\d\s+[^\s,]", line) for line in lines if not _has_word(line))
    between = r"\s*,\s+|\s+" if spaced else r"\s*,\s*|\s+"
    return [re.split(between, line) if line else [] for line in lines]


def _from_table(table: Table, name: str, own_sheet: str) -> Array:
    cells = table.rows
    if any(re.search(r"\d\]?\s+\[?[-+−–.]?\d|^\[", c) for c in _wordless_cells(cells)):
        # The numbers are parted by spaces, so the reader's separator was something else.
        lines = [(table.separator or " ").replace("|", " ").join(row) for row in cells]
        filled = [line for line in lines if line and not _has_word(line)]
        if len(filled) == 1 and ";" in filled[0]:
            return parse_grid(filled[0], name)
        if not table.sheet or all(sum(map(bool, row)) <= 1 for row in cells):
            cells = _split_lines(lines)
    rows = {number: row for number, row in enumerate(cells, 1) if row}
    if table.sheet.casefold() == own_sheet.casefold() and cells and _is_numbers(cells[0][:1]):
        # Our layout: a grid at A1, then one empty column, then a note.
        gap = _first_gap(rows, 0)
        room = next((column - 1 for column in range(gap, len(cells[0])) if cells[0][column]), 0)
        grid = _columns(rows, 0, gap)
    else:
        room, grid = table.columns if cells is table.rows else 0, _without_surroundings(rows, name)
    _check_is_one_grid(grid, name)
    values = _to_array(grid, name)
    _check_no_column_is_lost([rows[number] for number in grid], values, room, name)
    return values


def _check_no_column_is_lost(rows: list[list[str]], grid: Array, room: int, name: str) -> None:
    """Spreadsheets often save spare empty columns, but not just those that a square grid lacks."""
    height, width = grid.shape
    empty = [column for column in range(room) if not any(any(r[column : column + 1]) for r in rows)]
    if empty and height == width + len(empty) > 2:
        raise SheetcnnError(
            f"{name}: column {empty[0] + 1} is empty, which leaves {height} rows of {width}. "
            "Fill it in or, if that shape is meant, delete the column and its separators."
        )


def _wordless_cells(cells: list[list[str]]) -> list[str]:
    """Enough of the cells to tell how the numbers are parted."""
    rows = [row for row in cells if row and not _has_word(" ".join(row))]
    return [cell for row in rows[:20] for cell in row]


def _has_word(text: str) -> bool:
    """Whether there is writing here, rather than numbers, a slip of the finger or NaN."""
    return bool(re.search(r"[^\W\d_]{2}", text)) and any(
        re.search(r"[^\W\d_]{2}", word) and not NOT_FINITE.fullmatch(word)
        for word in re.split(r"[\s,;]+", text)
    )


def _is_numbers(row: list[str]) -> bool:
    return any(row) and all(to_number(cell) is not None for cell in row if cell)


def _first_gap(rows: Rows, start: int) -> int:
    """The first column from `start` that is empty from top to bottom."""
    column = start
    while any(column < len(row) and row[column] for row in rows.values()):
        column += 1
    return column


def _columns(rows: Rows, start: int, stop: int | None) -> Rows:
    kept = {number: row[start:stop] for number, row in rows.items() if any(row[start:stop])}
    for row in kept.values():
        while not row[-1]:
            row.pop()
    return kept


def _without_surroundings(rows: Rows, name: str) -> Rows:
    """Drop titles and headings above, notes below and beside, and empty columns on the left."""
    width = next((len(row) for row in rows.values() if _is_numbers(row)), 0)
    data = [number for number, row in rows.items() if not _is_writing(row, width)]
    if not data:
        return {}
    heading = rows.get(data[0] - 1, [])
    rows = {number: row for number, row in rows.items() if data[0] <= number <= data[-1]}
    left = min(next(i for i, cell in enumerate(row) if cell) for row in rows.values())
    gap = _first_gap(rows, left)
    if any(to_number(cell) is not None for row in rows.values() for cell in row[gap:]):
        raise SheetcnnError(
            f"{name}: column {gap + 1} is empty, with numbers on both sides. "
            "Keep one grid, with 0 in its empty cells."
        )
    rows = _columns(rows, left, gap)
    firsts = [row[0] for row in rows.values()]
    counts = any(firsts == [str(n + start) for n in range(len(rows))] for start in (0, 1))
    if counts and len(heading) == gap > left + 1 and heading[left].casefold() in COUNTER_HEADINGS:
        return _columns(rows, 1, None)
    return rows


def _is_writing(row: list[str], width: int) -> bool:
    """A title, heading or note. A row of numbers with one slip in it is not."""
    filled = [cell for cell in row if cell]
    if to_number(filled[0]) is not None and (not width or len(row) >= width or _is_numbers(row)):
        return False
    count = sum(to_number(cell) is not None or bool(NOT_FINITE.fullmatch(cell)) for cell in filled)
    if not count:
        return _has_word(" ".join(filled)) or not re.match(r"[-+−.]?\d", filled[0])
    return _has_word(" ".join(filled)) and (
        2 * count < len(filled) or (width > 0 and count < width - 1) or row[0].startswith("#")
    )


def _check_is_one_grid(rows: Rows, name: str) -> None:
    gaps = [above + 1 for above, below in pairwise(rows) if below > above + 1]
    starts = [number for number in rows if number - 1 not in rows]
    if gaps and all(start + 1 in rows for start in starts):
        raise SheetcnnError(
            f"{name}: row {gaps[0]} is empty, so this may be two grids. "
            "Keep one grid, with no empty row in it."
        )
    for number, row in list(rows.items())[:1]:
        if len(rows) == len(row) + 1 > 3 and row == [str(n) for n in range(len(row))]:
            raise SheetcnnError(
                f"{name}: row {number} counts 0, 1, 2… like column headings. "
                "Delete it, or type its first number as 0.0 if it belongs to the grid."
            )


def _to_array(rows: Rows, name: str) -> Array:
    if not rows:
        raise SheetcnnError(f"{name} holds no numbers. Type rows such as -1 0 1.")
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    if max(width, len(rows)) > MAX_SIDE:
        raise SheetcnnError(
            f"{name} has {len(rows):,} rows of {width:,}, past the limit of {MAX_SIDE:,} a side. "
            "Use a smaller grid."
        )
    values = {text: to_number(text) for text in {cell for row in rows.values() for cell in row}}
    faults = _faults(values)
    for number, row in rows.items():
        if not faults.keys().isdisjoint(row):
            column, text = next((i, cell) for i, cell in enumerate(row, 1) if cell in faults)
            raise SheetcnnError(f"{name}: in row {number}, entry {column} {faults[text]}")
        if len(row) != width:
            raise SheetcnnError(
                f"{name}: row {number} has {len(row)} number{'s' * (len(row) != 1)} where the "
                f"others have {width}. Make every row the same length."
            )
    grid = np.array([[values[cell] for cell in row] for row in rows.values()], float)
    return grid.astype(np.int64) if (grid == grid.round()).all() else grid


def _faults(values: dict[str, float | None]) -> dict[str, str]:
    """What is wrong with each unusable text. 1,250 is a decimal only if others show it to be."""
    clear = [text for text in values if not numbers.THOUSANDS.fullmatch(text)]
    commas, points = (any(mark in text for text in clear) for mark in ",.")
    faults: dict[str, str] = {}
    for text, value in values.items():
        if not text:
            faults[text] = "is empty. Type 0 or another number there."
        elif value is None or abs(value) >= numbers.LARGEST:
            faults[text] = f"({quote(text)}) {numbers.why_unusable(text)}"
        elif numbers.THOUSANDS.fullmatch(text) and (
            (points or not commas) if "," in text else (commas and not points)
        ):
            faults[text] = f"({quote(text)}) {numbers.why_ambiguous(text)}"
    return faults
