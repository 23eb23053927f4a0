"""Which columns of a class list hold the pupils' IDs and e-mail addresses."""

import re
from typing import NamedTuple

from sheetcnn.reading.class_lists.headings import is_about_others, role_of
from sheetcnn.reading.class_lists.list_cells import EMAIL, Rows, cell_at, filled, width_of

LONG_CODE = re.compile(r"[A-Za-z]{0,3}\d{4,}[A-Za-z]?")  # longer than a mark or a row's number


class IdColumns(NamedTuple):
    id: int | None
    email: int | None
    others: list[int]


def id_columns(heading: list[str], rows: Rows, names: list[int]) -> IdColumns:
    """`rows` are the pupils', and `names` the columns of their names."""
    roles = {
        column: role_of(cell_at(heading, column))
        for column in range(width_of(rows))
        if column not in names
        and not is_about_others(cell_at(heading, column))
        and _tells_apart(rows, column, names)
    }
    ids, numbers, others, emails = [], [], [], []
    for column, role in roles.items():
        cells = filled(rows, column)
        if role != "other" and 2 * sum(bool(EMAIL.search(cell)) for cell in cells) > len(cells):
            emails.append(column)
        if _is_counter(cells):
            continue
        if role == "id":
            ids.append(column)
        elif role in ("number", "name", None) and all(map(LONG_CODE.fullmatch, cells)):
            if role or len(cells) > 1:
                numbers.append(column)
        elif role == "other_id" or (role == "name" and _are_short_names(cells)):
            others.append(column)
    emails.sort(key=lambda column: roles[column] != "email")
    main, *further = ids or numbers[:1] or [-1]
    return IdColumns(main if main >= 0 else None, next(iter(emails), None), further + others)


def _tells_apart(rows: Rows, column: int, names: list[int]) -> bool:
    """Whether its values belong to one pupil each, but for the odd slip."""
    pairs = {
        (row[column], *(cell_at(row, name) for name in names))
        for _, row in rows
        if cell_at(row, column)
    }
    return 2 * len({pair[0] for pair in pairs}) > len(pairs)


def _is_counter(cells: list[str]) -> bool:
    """1, 2, 3… in any order."""
    numbers = {cell.rstrip(".)").lstrip("0") or "0" for cell in cells}
    return any(numbers == {str(start + n) for n in range(len(cells))} for start in (0, 1))


def _are_short_names(cells: list[str]) -> bool:
    """Untis heads its pupils' short names, such as SmithAnn, with "name"."""
    return all(re.fullmatch(r"[^\s,]+", cell) for cell in cells)
