"""The pupils of a class list, as schools keep it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_PUPILS
from sheetcnn.spreadsheet.dialects import column_name
from sheetcnn.tables import list_rows
from sheetcnn.tables.headings import role_of
from sheetcnn.tables.id_columns import IdColumns, id_columns
from sheetcnn.tables.list_cells import EMAIL, Rows, cell_at, is_wordy, only_cell, width_of
from sheetcnn.tables.name_columns import asked_columns, describe, name_columns
from sheetcnn.tables.numbers import quote
from sheetcnn.tables.remarks import is_listed
from sheetcnn.tables.rows import Table, read_table
from sheetcnn.tables.spelling import check_spelling, label, list_readings

CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")  # unprintable, and not allowed in XML
LIST_MARK = re.compile(r"^(?:\d{1,4}[.)]?\s+|\d{1,4}[.)](?=\D)|[-•*]\s+)")
MOST_NAMED = 3  # of the rows left out, in the summary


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
    """The pupils in order, with their names as typed.

    `names` gives the columns of the names, by heading or by letter, in the order to join them.
    """
    path = Path(path)
    table = read_table(path, decode=lambda data: list_readings(data, encoding, path))
    heading, rows, columns = _layout(table, names, path)
    rows, left_out = _pupils_rows(heading, rows, columns, table, path)
    found = [(number, _name(row, columns)) for number, row in rows]
    if not found:
        raise _no_names(path)
    if table.readings and not encoding:
        check_spelling(found, table.readings, path)
    typed = [_cleaned(name, number, path) for number, name in found]
    if not heading and all(map(LIST_MARK.match, typed)):
        typed = [LIST_MARK.sub("", name) for name in typed]
    elif not heading and not names and list_rows.may_start_with_title(rows, typed):
        raise SheetcnnError(
            f"{path}: {quote(typed[0])} could be a title or a name. Put the heading Name above "
            f"the names, or give --names {column_name(columns[0])} if it is a name."
        )
    ids = id_columns(heading, rows, columns)
    pupils = _once_each(
        [_pupil(name, row, ids) for name, (_, row) in zip(typed, rows, strict=True)]
    )
    if len(pupils) > MAX_PUPILS:
        raise SheetcnnError(
            f"{path} has {len(pupils):,} names, past the limit of {MAX_PUPILS:,}. Split the list."
        )
    source = f"{path.name} ({label(table.readings[0].encoding)})" if table.readings else path.name
    return ClassList(pupils, _summary(pupils, source, heading, columns, left_out))


def _no_names(path: Path) -> SheetcnnError:
    return SheetcnnError(f"{path} holds no names. Type one pupil on each row.")


def _layout(
    table: Table, names: str | Sequence[str] | None, path: Path
) -> tuple[list[str], Rows, list[int]]:
    """The heading if there is one, the rows below it, and the columns of the names."""
    rows = [(number, row) for number, row in enumerate(table.rows, 1) if row]
    if not rows:
        raise _no_names(path)
    start, columns = (
        asked_columns(names, rows, path) if names else (list_rows.find_heading(rows), [])
    )
    if start is None:
        rows = list_rows.without_footer(list_rows.without_title(rows))
        start = 0 if list_rows.starts_with_heading(rows) else None
    if start is None:
        heading = []
        rows = rows if names else _with_typed_commas(rows, table)
    else:
        heading, rows = rows[start][1], list_rows.without_footer(rows[start + 1 :])
    if not rows:
        raise _no_names(path)
    return heading, rows, columns or name_columns(heading, rows, path)


def _with_typed_commas(rows: Rows, table: Table) -> Rows:
    """Lines of "Last, First" are one column."""
    if table.separator.startswith(",") and width_of(rows) == 2:
        is_typed = table.separator == ", " or 2 * sum(len(row) == 1 for _, row in rows) >= len(rows)
        if is_typed and all(is_wordy(cell) for _, row in rows for cell in row):
            return [(number, [", ".join(row)]) for number, row in rows]
    return rows


def _pupils_rows(
    heading: list[str], rows: Rows, columns: list[int], table: Table, path: Path
) -> tuple[Rows, list[str]]:
    """The rows that are pupils', and what stands for a name in the others."""
    roles = list(map(role_of, heading))
    kept: Rows = []
    left_out = []
    for number, row in rows:
        if row == heading:
            continue  # repeated at the top of each printed page
        if heading and table.separator.startswith(",") and len(row) == len(heading) + 1:
            row = _rejoin(row, columns, len(heading) == 1, f"{path}: row {number}")
        name = _name(row, columns)
        if name and _is_no_pupil(name, row, roles):
            left_out.append(name)
        elif name:
            kept.append((number, row))
        elif heading and _lacks_name(row, columns, is_first=not kept):
            raise SheetcnnError(f"{path}: row {number} has no name. Fill it in or delete the row.")
    return kept, left_out


def _name(row: list[str], columns: list[int]) -> str:
    return " ".join(filter(None, (cell_at(row, column) for column in columns)))


def _is_no_pupil(name: str, row: list[str], roles: list[str | None]) -> bool:
    """A row of points or dates, a course site's dummy account, or a teacher."""
    cells = list(zip(roles, row, strict=False))
    if is_listed(name, "label"):  # a pupil called Date has an address or an ID, or is just a name
        is_known = any(cell and role in ("id", "other_id", "email") for role, cell in cells)
        return not is_known and not (only_cell(row) and role_of(name))
    if "id" in roles and is_listed(name, "test"):
        return True
    return any(
        (role == "role" and is_listed(cell, "staff"))
        or (role == "other_id" and cell.casefold().endswith("_previewuser"))  # Blackboard's
        for role, cell in cells
    )


def _lacks_name(row: list[str], columns: list[int], is_first: bool) -> bool:
    """Whether a row with no name seems to be a pupil's all the same."""
    if any("@" in cell for cell in row):
        return True
    if is_first and not any(row[: max(columns) + 3]):
        return False  # more headings for the marks, such as Canvas's "Manual Posting"
    return any(map(is_wordy, row)) and not is_listed(next(filter(None, row)), "label")


def _rejoin(row: list[str], columns: list[int], is_certain: bool, where: str) -> list[str]:
    """A row with one cell too many, as "Last, First" without quotation marks gives."""
    if not is_wordy(cell_at(row, columns[-1] + 1)):
        return row
    if is_certain:
        return [", ".join(row)]
    raise SheetcnnError(
        f"{where} has more cells than there are headings. "
        "Put quotation marks round a name with a comma in it, or add the missing heading."
    )


def _cleaned(name: str, number: int, path: Path) -> str:
    if re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", name):
        raise SheetcnnError(f"{path}: row {number} shows the error {name}. Type the name there.")
    return _one_line(name)


def _one_line(text: str) -> str:
    return " ".join(CONTROL.sub(" ", text).split())


def _pupil(name: str, row: list[str], columns: IdColumns) -> Pupil:
    def value(column: int | None) -> str:
        text = "" if column is None else _one_line(cell_at(row, column))
        if is_listed(text, "no_value") or not any(map(str.isalnum, text)):
            return ""
        # Moodle's grading worksheet has "Participant 123", and its downloads' folders the 123.
        return re.sub(r"^\D+ (?=\d+$)", "", text)

    main, email = value(columns.id), EMAIL.search(value(columns.email))
    others = (other for other in map(value, columns.others) if other not in ("", main))
    return Pupil(name, main, email[0] if email else "", tuple(dict.fromkeys(others)))


def _once_each(pupils: list[Pupil]) -> list[Pupil]:
    """Rows with the same name and the same ID or address are one pupil. Mere namesakes are two."""
    once: dict[Pupil | int, Pupil] = {}
    for index, pupil in enumerate(pupils):
        once.setdefault(pupil if pupil != Pupil(pupil.name) else index, pupil)
    return list(once.values())


def _summary(
    pupils: list[Pupil], source: str, heading: list[str], columns: list[int], left_out: list[str]
) -> str:
    first, last = quote(pupils[0].name), quote(pupils[-1].name)
    count, span = f"{len(pupils):,} pupils", f"first {first}, last {last}"
    if len(pupils) == 1:
        count, span = "1 pupil", first
    listed = " and ".join(describe(heading, column) for column in columns)
    noun = "column" if len(columns) == 1 else "columns"
    summary = f"Read {count} from {noun} {listed} of {source}: {span}."
    if left_out:
        more = f" and {len(left_out) - MOST_NAMED:,} more" if len(left_out) > MOST_NAMED else ""
        summary += f" Left out {', '.join(map(quote, left_out[:MOST_NAMED]))}{more}."
    return _one_line(summary)
