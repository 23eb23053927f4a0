"""A mistake that marking can name. The kinds and their words are in the catalogue."""

from typing import NamedTuple

from sheetcnn.words import words


def mistake_label(kind: str) -> str:
    return words(f"marking.mistakes.{kind}.label")


class Mistake(NamedTuple):
    kind: str
    cell: str = ""  # the first that shows it
    detail: str = ""
    sheet: str = ""  # what the pupil called a misnamed sheet

    def __str__(self) -> str:
        found = words(f"marking.mistakes.{self.kind}.found", cell=self.cell)
        if not self.detail:
            return found
        return words("marking.task.with_detail", mistake=found, detail=self.detail)

    @property
    def to_pupil(self) -> str:
        return words(f"marking.mistakes.{self.kind}.to_pupil", cell=self.cell, sheet=self.sheet)
