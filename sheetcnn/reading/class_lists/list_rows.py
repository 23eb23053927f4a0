"""Which rows of a class list are its titles, its heading and its footer."""

import re

from sheetcnn.limits import MAX_PUPILS
from sheetcnn.reading.class_lists.headings import (
    NAME_ROLES,
    is_also_a_name,
    is_word_for_pupil,
    role_of,
)
from sheetcnn.reading.class_lists.list_cells import Rows, filled, has_digit, is_wordy, only_cell
from sheetcnn.reading.class_lists.remarks import is_listed, is_remark, title_signs

HEADING_WITHIN = 20  # filled rows from the top
TITLE_ROWS = 3
WORD = r"\w.*\w|(?![A-Za-z])\w"  # more than a letter grade or a dash


def find_heading(rows: Rows) -> int | None:
    """The row with most known headings, among those that have one for names."""
    best, most = None, 0
    for index, (_, row) in enumerate(rows[:HEADING_WITHIN]):
        roles = _roles(row)
        beside = rows[:index][-1:] + rows[index + 1 : index + 2]
        if len(roles) == 1 and not only_cell(row) and _recurs(row, beside):
            continue  # a placeholder such as "One, Pupil" above "Two, Pupil"
        if len(roles) == 1 and index and _is_like_row_above(rows, index):
            continue
        is_title = best is not None and len(roles) == most == 1 and index <= best + 2
        if set(roles) & set(NAME_ROLES) - {"middle"} and (len(roles) > most or is_title):
            # "Pupils" above "Name" is a title, but a pupil with the surname Last is no heading.
            if best is not None and len(roles) == 1 and role_of(only_cell(rows[best][1])) != "name":
                continue
            if len(roles) > 1 or roles == ["name"] or not index:
                best, most = index, len(roles)
    return best


def _is_like_row_above(rows: Rows, index: int) -> bool:
    """As a pupil with the surname Schüler is, below a heading or among other pupils."""
    above, row = rows[index - 1][1], rows[index][1]
    if not any(map(is_word_for_pupil, row)):
        return False
    if only_cell(row):
        return role_of(only_cell(above)) == "name" and not is_word_for_pupil(only_cell(above))
    return sum(map(bool, above)) >= sum(map(bool, row)) and any(map(has_digit, row))


def _roles(row: list[str]) -> list[str]:
    """Those of a row's known headings, unless each could as well be a name."""
    known = [cell for cell in row if role_of(cell)]
    return [] if all(map(is_also_a_name, known)) else [role for c in known if (role := role_of(c))]


def _recurs(row: list[str], rows: Rows) -> bool:
    return any(role_of(cell) and cell in other for cell in row for _, other in rows)


def starts_with_heading(rows: Rows) -> bool:
    """Whether the first row has words where those below have numbers, dates or addresses."""
    if not rows or only_cell(top := rows[0][1]) or any("@" in cell for cell in top):
        return False
    for column, cell in enumerate(top):
        below = filled(rows[1:], column)
        if cell and 3 * sum(map(_is_data, below)) > 2 * len(below):
            if _is_data(cell) and not _is_numbered_title(cell, below):
                return False
            if not is_listed(cell, "no_value") and (role_of(cell) or re.search(WORD, cell)):
                return True
    return bool(_roles(top)) and not any(_roles(row) for _, row in rows[1:HEADING_WITHIN])


def _is_data(cell: str) -> bool:
    """A number, a code, a date such as 3 May 2012, or an e-mail address."""
    return "@" in cell or has_digit(cell)


def _is_numbered_title(cell: str, below: list[str]) -> bool:
    """As "Quiz 1" is above marks."""
    return is_wordy(cell) and not any(map(is_wordy, below))


def without_title(rows: Rows) -> Rows:
    """Drop opening rows that are remarks, or stand apart from an unbroken list."""
    while rows and _is_title(rows[:HEADING_WITHIN]):
        rows = rows[1:]
        if len(rows) > MAX_PUPILS + HEADING_WITHIN:
            break
    return rows


def _is_title(rows: Rows) -> bool:
    (_, row), rest = rows[0], rows[1:]
    if is_remark(only_cell(row)) and not _all_remarks(rest):
        return True
    if _roles(row[:1]) and (only_cell(row) or row[0].endswith(":") or _is_label_and_value(row)):
        return True
    if len(rest) < 2 or not only_cell(row):
        return False
    return not any(only_cell(other) for _, other in rest) or _title_signs(rows) > 1


def _is_label_and_value(row: list[str]) -> bool:
    """Such as "Class, 9B" or "Teacher, Mrs Example"."""
    return len(row) == 2 and role_of(row[0]) == "other"


def may_start_with_title(rows: Rows, names: list[str]) -> bool:
    alone_has_digit = len(names) > 2 and has_digit(names[0]) > any(map(has_digit, names[1:]))
    return alone_has_digit or _title_signs(rows[:HEADING_WITHIN]) > 0


def _title_signs(rows: Rows) -> int:
    """How far the first row is unlike the names below. One sign may be a pupil; two are a title."""
    first, *rest = (only_cell(row) for _, row in rows)
    if not first or not rest:
        return 0
    signs = title_signs(first) - set().union(*map(title_signs, rest[len(rest) // 2 :]))
    gaps = [at for at in range(1, len(rows)) if rows[at][0] > rows[at - 1][0] + 1]
    if len(gaps) == 1 and gaps[0] <= (TITLE_ROWS if signs else 1) and len(rows) > gaps[0] + 1:
        return len(signs) + 1 + has_digit(first)  # it stands apart from an unbroken list
    return len(signs)


def _all_remarks(rows: Rows) -> bool:
    """Then they are the names, such as Group 1, Group 2 and Group 3."""
    return bool(rows) and all(is_remark(only_cell(row)) for _, row in rows)


def without_footer(rows: Rows) -> Rows:
    end = _next_section(rows)
    while end and _is_footer([cell for cell in rows[end - 1][1] if cell]):
        end -= 1
    return rows[:end] or rows


def _next_section(rows: Rows) -> int:
    """Teams' attendance report goes on with "3. In-Meeting Activities" and a second table."""
    for index in range(1, len(rows) - 1):
        if re.match(r"\d\. ", only_cell(rows[index][1])) and len(_roles(rows[index + 1][1])) > 1:
            return index
    return len(rows)


def _is_footer(cells: list[str]) -> bool:
    return is_remark(cells[0], beside_a_name=any(map(is_wordy, cells[1:])))
