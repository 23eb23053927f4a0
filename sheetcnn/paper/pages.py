"""What the layouts in templates/paper print: a pupil's pages, the key and the board."""

from collections.abc import Sequence
from dataclasses import dataclass

from sheetcnn.paper.elements import Answer, Element, Paragraph


@dataclass(frozen=True)
class Printed:
    """One exercise."""

    words: str
    body: Sequence[Element]
    working: Answer  # a Paragraph
    long: bool  # it may split across pages
    number: int | None


@dataclass(frozen=True)
class Part:
    title: str
    exercises: list[Printed]
    new_page: bool = False
    together: bool = False


@dataclass(frozen=True)
class Copy:
    """One pupil's pages. Without a name, they have a line for it."""

    aims: list[Paragraph]
    parts: list[Part]
    code: str
    name: str | None = None
    partners: str = ""


@dataclass(frozen=True)
class PlanRow:
    time: str
    title: str
    words: str


@dataclass(frozen=True)
class Key:
    before: Paragraph
    plan: list[PlanRow]
    mistakes: list[Paragraph]
    copy: Copy
    pupils: list[list[str]]  # the table of each one's own answers


@dataclass(frozen=True)
class Slide:
    title: str
    exercise: Printed
    answered: bool
