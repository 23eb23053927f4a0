"""Each returned file is marked by the scheme of the edition that its Check sheet names."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from sheetcnn.errors import SheetcnnError
from sheetcnn.marking.calculator import Calculator
from sheetcnn.marking.judge import Judge, Verdict
from sheetcnn.marking.returned import Returned
from sheetcnn.marking.work import Work
from sheetcnn.packs.record import CATCH_UP, CHECK_SHEET, SOLUTION, STANDARD, Edition, PackRecord

_STAMP = re.compile(r"sheetcnn ([0-9a-f]{8}) (\S+)")
_CATCH_UP = re.compile(rf"{CATCH_UP}(\d{{1,3}})")


@dataclass(frozen=True, eq=False)
class Submission:
    file: Returned
    edition: Edition | None = None  # None if it could not be marked
    code: str = ""  # of the group that it was made for, if that is in the pack
    verdicts: tuple[Verdict, ...] = ()
    note: str = ""  # for the teacher

    @property
    def is_started(self) -> bool:
        return any(verdict.started for verdict in self.verdicts)


def _read_stamp(work: Work) -> tuple[str, str] | None:
    """The edition and the code. They are on Check, which the pupil may have renamed."""
    for sheet in sorted(work.added, key=lambda name: name != CHECK_SHEET.lower()):
        for cell in work.sheet(sheet).cells.values():
            if isinstance(cell.value, str) and (found := _STAMP.fullmatch(cell.value.strip())):
                return found[1], found[2]
    return None


def _codes_by_numbers(work: Work, edition: Edition) -> list[str]:
    """Whose given numbers the workbook holds."""
    theirs = {
        name: [
            cell.value if (cell := work.sheet(at[0]).cells.get(at[1:])) else None for at in cells
        ]
        for name, cells in edition.scheme.numbers_at.items()
    }
    return [
        code
        for code, numbers in edition.numbers.items()
        if theirs and all(np.ravel(numbers[name]).tolist() == theirs[name] for name in theirs)
    ]


class Marker:
    def __init__(self, record: PackRecord, calculator: Calculator) -> None:
        self._record = record
        self._editions = {edition.id: edition for edition in reversed(record.editions)}
        self._judge = cache(lambda edition: Judge(edition.scheme, calculator))

    def mark(self, file: Returned) -> Submission:
        try:
            return self._mark(file)
        except SheetcnnError as error:
            return Submission(file, note=str(error))

    def _mark(self, file: Returned) -> Submission:
        content, record = file.read(), self._record
        work = Work(content, record.edition.scheme)
        if stamp := _read_stamp(work):
            if stamp[0] not in self._editions:
                raise SheetcnnError(
                    "The file is from another pack. Mark it with the pack that made it."
                )
            edition, code, note = self._editions[stamp[0]], stamp[1], ""
        else:
            edition, code, note = self._without_stamp(work)
        if not edition.scheme.tasks:
            raise SheetcnnError("Its lesson has no spreadsheet tasks. Mark it with its answer key.")
        came_done = 0
        if code == SOLUTION:
            came_done = len(edition.scheme.tasks)
            note = "This is the teacher's solution, so it earns nothing."
        elif catch_up := _CATCH_UP.fullmatch(code):
            came_done = int(catch_up[1])
            note = "This is a catch-up workbook: tasks that came done earn nothing."
        elif code and code not in record.groups:
            note = "Its code is from another class, or from before the list changed."
        if edition is not record.edition:
            work = Work(content, edition.scheme)
        verdicts = self._judge(edition).mark(work, edition.numbers.get(code, {}), came_done)
        return Submission(file, edition, code if code in record.groups else "", verdicts, note)

    def _without_stamp(self, work: Work) -> tuple[Edition, str, str]:
        """The newest edition that has this workbook's sheets, and best of all its numbers too."""
        alike = [e for e in self._editions.values() if work.titles.keys() & e.scheme.given_sheets]
        if not alike:
            raise SheetcnnError("The file is not this lesson's workbook. Ask for the right one.")
        codes = {edition: _codes_by_numbers(work, edition) for edition in alike}
        edition = max(
            alike, key=lambda e: (work.titles.keys() >= {*e.scheme.given_sheets}, bool(codes[e]))
        )
        note = f"The code on {CHECK_SHEET} is gone."
        if self._record.current == [STANDARD]:
            return edition, STANDARD, note
        if codes[edition] == [STANDARD]:
            return (
                edition,
                "",
                f"{note} Its numbers are those of the solution and the catch-up workbooks.",
            )
        return edition, codes[edition][0] if len(codes[edition]) == 1 else "", note
