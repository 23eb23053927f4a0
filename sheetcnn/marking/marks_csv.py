"""marks.csv, for a spreadsheet or a mark book."""

import csv
from io import StringIO

from sheetcnn.marking.gradebook import Row
from sheetcnn.marking.judge import Verdict

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def _inert(cell: str | int | None) -> str | int | None:
    """Quotes do not stop a spreadsheet from running a text as a formula; an apostrophe does."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if is_risky else cell


def _marks(verdict: Verdict | None) -> str | int | None:
    return None if verdict is None else "?" if verdict.doubt else verdict.marks


def marks_csv(rows: list[Row], titles: list[str], separator: str) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8."""
    lines: list[list[str | int | None]] = [
        ["pupil", "file", "score", "out_of", "mistakes", *titles]
    ]
    for row in rows:
        said = " ".join([*row.notes, *row.doubts, *row.mistakes])
        marks = [_marks(row.tasks.get(title)) for title in titles]
        lines.append([row.pupil, row.file, row.score, row.out_of, said, *marks])
    text = StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([map(_inert, line) for line in lines])
    return text.getvalue().encode("utf-8-sig")
