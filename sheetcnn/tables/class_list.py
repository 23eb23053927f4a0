"""Pupils' names from a class list as schools keep it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_PUPILS
from sheetcnn.tables.headings import Role, role_of
from sheetcnn.tables.numbers import quote
from sheetcnn.tables.remarks import is_remark, title_signs
from sheetcnn.tables.rows import Table, read_table

Rows = list[tuple[int, list[str]]]  # the filled rows, each with its number in the file
HEADING_WITHIN = 20  # filled rows from the top
TITLE_ROWS = 3
ADD_HEADING = "Put the heading Name, or First name and Last name, above the names."
CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")  # unprintable, and not allowed in XML
LIST_MARK = re.compile(r"^(?:\d{1,4}[.)]?\s+|\d{1,4}[.)](?=\D)|[-•*]\s+)")


@dataclass(frozen=True)
class Pupil:
    name: str
    id: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()  # such as a login, which a course site's file names may hold


@dataclass(frozen=True)
class ClassList:
    pupils: list[Pupil]
    summary: str  # what was read, in a sentence for the teacher


def read_class_list(
    path: str | Path, names: str | Sequence[str] | None = None, encoding: str | None = None
) -> ClassList:
    """The pupils as typed, in order, with duplicates kept."""
    table = read_table(Path(path))
    rows = [(number, row) for number, row in enumerate(table.rows, 1) if row]
    start = _find_heading(rows)
    if start is None:
        found = _without_heading(rows, table, path)
    else:
        found = _below_heading(rows[start][1], rows[start + 1 :], table, path)
    if not found:
        raise SheetcnnError(f"{path} holds no names. Type one pupil on each row.")
    if len(found) > MAX_PUPILS:
        raise SheetcnnError(
            f"{path} has {len(found):,} names, past the limit of {MAX_PUPILS:,}. Split the list."
        )
    pupils = [Pupil(" ".join(CONTROL.sub(" ", name).split())) for name in found]
    return ClassList(pupils, f"Read {len(pupils)} pupils: {pupils[0].name} to {pupils[-1].name}.")


def _find_heading(rows: Rows) -> int | None:
    """The row with most known headings, among those that have one for names."""
    best, most = None, 0
    for index, (_, row) in enumerate(rows[:HEADING_WITHIN]):
        roles = [role for role in map(role_of, row) if role]
        beside = rows[:index][-1:] + rows[index + 1 : index + 2]
        if len(roles) == 1 and not _only(row) and _recurs(row, beside):
            continue  # a placeholder such as "One, Pupil" above "Two, Pupil"
        is_title = best is not None and len(roles) == most == 1 and index <= best + 2
        if set(roles) - {"other", "middle"} and (len(roles) > most or is_title):
            # "Pupils" above "Name" is a title, but a pupil with the surname Last is no heading.
            if best is not None and len(roles) == 1 and role_of(_only(rows[best][1])) != "name":
                continue
            if len(roles) > 1 or roles == ["name"] or not index:
                best, most = index, len(roles)
    return best


def _recurs(row: list[str], rows: Rows) -> bool:
    return any(role_of(cell) and cell in other for cell in row for _, other in rows)


def _only(row: list[str]) -> str:
    return row[-1] if sum(map(bool, row)) == 1 else ""


def _below_heading(heading: list[str], rows: Rows, table: Table, path: str | Path) -> list[str]:
    columns = _name_columns(heading, rows, path)
    typed_commas = table.separator.startswith(",") and columns == [len(heading) - 1]
    names = []
    for number, row in _without_footer(rows):
        if row == heading:
            continue  # repeated at the top of each printed page
        if table.separator.startswith(",") and len(row) == len(heading) + 1:
            row = _rejoin(row, columns, typed_commas and len(heading) == 1, f"{path}: row {number}")
        parts = [row[column] for column in columns if column < len(row) and row[column]]
        if parts:
            names.append(_checked(" ".join(parts), number, path))
        elif any(_is_wordy(cell) or "@" in cell for cell in row):
            raise SheetcnnError(f"{path}: row {number} has no name. Fill it in or delete the row.")
    return names


def _rejoin(row: list[str], columns: list[int], is_certain: bool, where: str) -> list[str]:
    """A row with one cell too many, as "Last, First" without quotation marks gives."""
    after = row[columns[-1] + 1]
    if not _is_wordy(after):
        return row
    if is_certain:
        return [", ".join(row)]
    raise SheetcnnError(
        f"{where} has more cells than there are headings. "
        "Put quotation marks round a name with a comma in it, or add the missing heading."
    )


def _name_columns(heading: list[str], rows: Rows, path: str | Path) -> list[int]:
    """The one column of whole names, or the columns of their parts with the first name first."""
    found: dict[Role | None, list[int]] = {}
    for column, text in enumerate(heading):
        found.setdefault(role_of(text), []).append(column)
    whole, first, last = found.get("name", []), found.get("first", []), found.get("last", [])
    if len(whole) > 1:  # "Student" may head a column of numbers
        whole = [column for column in whole if _holds_names(rows, column)] or whole
    middle = found.get("middle", [])[:1]
    if len(first) == len(last) == 1:
        return first + middle + last
    if len(whole) == len(first + last) == 1 and not _repeats(rows, whole[0], (first + last)[0]):
        return (first or whole) + middle + (last or whole)  # Nom and Prénom; Name and Surname
    candidates = whole or first + last
    if len(candidates) > 1:
        listed = ", ".join(f"{quote(heading[c])} in column {c + 1}" for c in candidates)
        raise SheetcnnError(f"{path} has several columns of names ({listed}). Keep only one.")
    return candidates


def _repeats(rows: Rows, whole: int, part: int) -> bool:
    """Whether the column of whole names already includes that part of them."""
    pairs = [(row[whole], row[part]) for _, row in rows if len(row) > max(whole, part)]
    return 2 * sum(piece in name for name, piece in pairs) > len(pairs)


def _without_heading(rows: Rows, table: Table, path: str | Path) -> list[str]:
    rows = _without_footer(_without_title(rows))
    if not rows:
        return []
    width = max(len(row) for _, row in rows)
    if table.separator.startswith(",") and width == 2:
        is_typed = table.separator == ", " or 2 * sum(len(row) == 1 for _, row in rows) >= len(rows)
        if is_typed and all(_is_wordy(cell) for _, row in rows for cell in row):
            rows, width = [(number, [", ".join(row)]) for number, row in rows], 1
    columns = [column for column in range(width) if _holds_names(rows, column)]
    if len(columns) != 1:
        listed = " and ".join(str(column + 1) for column in columns[:6])
        cause = f"columns {listed} could each hold names" if columns else "no column holds names"
        raise SheetcnnError(f"{path} has no heading for names, and {cause}. {ADD_HEADING}")
    [column] = columns
    names = [_checked(row[column], n, path) for n, row in rows if any(row[column : column + 1])]
    if all(map(LIST_MARK.match, names)):
        return [LIST_MARK.sub("", name) for name in names]
    alone_has_digit = len(names) > 2 and _has_digit(names[0]) > any(map(_has_digit, names[1:]))
    if alone_has_digit or _title_signs(rows[:HEADING_WITHIN]):
        raise SheetcnnError(f"{path}: {quote(names[0])} could be a title or a name. {ADD_HEADING}")
    if len(rows) == 1 and width > 1 and role_of(rows[0][1][0]):
        return []
    return names


def _without_title(rows: Rows) -> Rows:
    """Drop opening rows that are remarks, headings, or stand apart from an unbroken list."""
    while rows and _is_title(rows[:HEADING_WITHIN]):
        rows = rows[1:]
        if len(rows) > MAX_PUPILS + HEADING_WITHIN:
            break
    return rows


def _is_title(rows: Rows) -> bool:
    (_, row), rest = rows[0], rows[1:]
    if (is_remark(_only(row)) and not _all_remarks(rest)) or "other" in map(role_of, row[:1]):
        return True
    if len(rest) < 2 or not _only(row):
        return False
    return not any(_only(other) for _, other in rest) or _title_signs(rows) > 1


def _title_signs(rows: Rows) -> int:
    """How far the first row is unlike the names below. One sign may be a pupil; two are a title."""
    first, *rest = (_only(row) for _, row in rows)
    if not first or not rest:
        return 0
    signs = title_signs(first) - set().union(*map(title_signs, rest[len(rest) // 2 :]))
    gaps = [at for at in range(1, len(rows)) if rows[at][0] > rows[at - 1][0] + 1]
    if len(gaps) == 1 and gaps[0] <= (TITLE_ROWS if signs else 1) and len(rows) > gaps[0] + 1:
        return len(signs) + 1 + _has_digit(first)  # it stands apart from an unbroken list
    return len(signs)


def _all_remarks(rows: Rows) -> bool:
    """Then they are the names, such as Group 1, Group 2 and Group 3."""
    return bool(rows) and all(is_remark(_only(row)) for _, row in rows)


def _without_footer(rows: Rows) -> Rows:
    end = len(rows)
    while end and _is_footer([cell for cell in rows[end - 1][1] if cell]):
        end -= 1
    return rows[:end] or rows


def _is_footer(cells: list[str]) -> bool:
    return is_remark(cells[0], beside_a_name=any(map(_is_wordy, cells[1:])))


def _holds_names(rows: Rows, column: int) -> bool:
    """Mostly words, and not the same few again and again as a class or a gender is."""
    cells = [row[column] for _, row in rows if column < len(row) and row[column]]
    words = [cell for cell in cells if _is_wordy(cell)]
    if 2 * len(words) <= len(cells) or 2 * len(cells) < len(rows):
        return False
    alone = all(_only(row) for _, row in rows)
    return alone or len(rows) < 3 or 3 * len(set(words)) > len(words)


def _is_wordy(cell: str) -> bool:
    """Could be a name: not a number, a date, a code such as S1042 or 10A, or an e-mail address."""
    if "@" in cell or (len(cell) == 1 and cell.isascii()):
        return False
    return any(any(map(str.isalpha, word)) and not _has_digit(word) for word in cell.split())


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _checked(name: str, number: int, path: str | Path) -> str:
    if re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", name):
        raise SheetcnnError(f"{path}: row {number} shows the error {name}. Type the name there.")
    return name
