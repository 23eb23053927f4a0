"""The closed questions on a workbook's sheet Answers, with one pupil's right answers.

Like the scheme, they are plain data that the pack stores.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from sheetcnn.spreadsheet.formula import Place

ANSWERS_SHEET = "Answers"
FIRST_BOX = 3  # columns to the right of a question's number
STAMP_COLUMN = 11  # likewise; a stamp anywhere else shows that columns were added or deleted
END_MARK = "·"  # under the last question, in the column of the numbers
CODE_MARK = "#"  # in that column of a catch-up workbook, beside the pupil's own code

_NUMBER = re.compile(r"(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.(\d+))?)(%?)")
_IN_TEXT = re.compile(r"−?\d[\d.,]*(?<![.,])")  # any number
_POWER_OR_INDEX = re.compile("[⁰¹²³⁴-⁹₀-₉]+")
_SIZE = re.compile(r"\d+(?: ?× ?\d+)+")


class KeyNumber(NamedTuple):
    value: float  # 75 for 75%
    decimals: int
    is_percent: bool


def key_number(text: str) -> KeyNumber | None:
    """A number as a key prints it: −3, 150,528, 0.75 or 75%."""
    found = _NUMBER.fullmatch(text.replace("−", "-"))
    if not found:
        return None
    return KeyNumber(float(found[1].replace(",", "")), len(found[2] or ""), bool(found[3]))


def key_size(text: str) -> list[int] | None:
    """A size as a key prints it: 5×5."""
    return list(map(int, text.split("×"))) if _SIZE.fullmatch(text) else None


@dataclass(frozen=True)
class Box:
    """One cell to fill in, with a number, a size, one of some options, or a prediction in words."""

    right: str  # as the key prints it; empty for a prediction in words
    label: str = ""  # tells it from the question's other boxes, on a slip
    options: list[list[str]] = field(default_factory=list)  # each one's spellings, as listed first
    exact: float | None = None  # the number before it was rounded
    within: float = 0  # how far off the number may be, besides rounding
    # How it is worked out from earlier boxes, of which {0} is the first. For options in words, this
    # gives the right one's place, from 1.
    follows: str = ""
    read_from: list[str] = field(default_factory=list)  # max, min or sum; a sheet; its cells
    mistakes: dict[str, str] = field(default_factory=dict)  # a wrong answer, and what it does
    written: dict[str, str] = field(default_factory=dict)  # x₂ for an option's spelling x_2

    def shown(self, spelling: str) -> str:
        """An option or the right answer, as people read it."""
        return self.written.get(spelling, spelling)


@dataclass(frozen=True)
class Line:
    label: str
    cells: list[Box | str]  # a text is printed there
    span: int = 1  # columns for each cell


@dataclass(frozen=True)
class Demand:
    """What something that the pupil designed must do: `formula` of its boxes meets `test`."""

    case: str  # what it is tried on
    formula: str
    test: str  # such as >0
    wanted: str  # the test in words


@dataclass(frozen=True)
class Question:
    number: str  # as on the page
    topic: str  # the title of its section
    prompt: str
    lines: list[Line]
    marks: int  # 0 for a prediction
    # Whose numbers it is judged on: those of the pupil's page, or those of the workbook.
    about: Literal["page", "workbook"] = "page"
    is_read_off: bool = False  # rather than worked out
    hint: str = ""  # the next step, for a slip
    demands: list[Demand] = field(default_factory=list)  # if any, its boxes are just an example

    @property
    def boxes(self) -> list[Box]:
        return [cell for line in self.lines for cell in line.cells if isinstance(cell, Box)]

    @property
    def places(self) -> list[Place]:
        """Of its boxes, counted from its number's cell."""
        return [
            (row, FIRST_BOX + position * line.span)
            for row, line in enumerate(self.lines)
            for position, cell in enumerate(line.cells)
            if isinstance(cell, Box)
        ]


def for_anyone(question: Question, others: Sequence[Question]) -> Question:
    """For a catch-up workbook: without the numbers in which other pupils' pages differ."""
    if question.about == "workbook":
        return question

    def shared(text: str, theirs: Iterable[object]) -> str:
        texts = {text, *map(str, theirs)}
        if len({tuple(_POWER_OR_INDEX.findall(each)) for each in texts}) > 1:
            text = _POWER_OR_INDEX.sub("…", text)
        return text if len(texts) == 1 else _IN_TEXT.sub("…", text)

    def cell(found: Box | str, theirs: list[Box | str]) -> Box | str:
        if isinstance(found, str):
            return shared(found, theirs)
        choices = [
            {x[1] for x in box.options if x[1:]} for box in [found, *theirs] if isinstance(box, Box)
        ]
        is_same = all(each == choices[0] for each in choices)
        return found if is_same else replace(found, options=[x[-1:] for x in found.options])

    alike = [each for each in others if each.places == question.places]
    lines = []
    for row, line in enumerate(question.lines):
        theirs = [each.lines[row] for each in alike]
        cells = [cell(x, [each.cells[n] for each in theirs]) for n, x in enumerate(line.cells)]
        lines.append(Line(shared(line.label, (each.label for each in theirs)), cells, line.span))
    prompt = shared(question.prompt, (each.prompt for each in others))
    return replace(question, prompt=prompt, lines=lines)


def marking_of(questions: list[Question]) -> list[object]:
    """All that decides their marks, without their wording."""
    return [
        [
            *(each.number, each.marks, each.about, each.places),
            [(box.right, box.options, box.within, box.follows) for box in each.boxes],
            [(demand.formula, demand.test) for demand in each.demands],
        ]
        for each in questions
    ]


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(kind)
    }


def to_json(value: Any) -> Any:
    """Questions as JSON's types, without the fields that have their usual value."""
    if isinstance(value, list):
        return list(map(to_json, value))
    if not is_dataclass(value):
        return value
    usual = _defaults(value.__class__)
    return {key: to_json(part) for key, part in vars(value).items() if part != usual[key]}


def question_from_json(data: dict[str, Any]) -> Question:
    lines = [
        Line(**line | {"cells": [x if isinstance(x, str) else Box(**x) for x in line["cells"]]})
        for line in data["lines"]
    ]
    demands = [Demand(**each) for each in data.get("demands", [])]
    return replace(Question(**data), lines=lines, demands=demands)
