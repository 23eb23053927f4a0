"""Marks for the questions on Answers, against one pupil's own right answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from sheetcnn.marking.answer_boxes import ANY_NUMBER, Judged, judge_box, quoted
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.marking.follow_through import with_follow_through
from sheetcnn.marking.typed_answers import (
    option_in,
    readings,
)
from sheetcnn.packs.questions import ANSWERS_SHEET, Question
from sheetcnn.paper.elements import number
from sheetcnn.spreadsheet.arithmetic import literal, renamed, work_out
from sheetcnn.spreadsheet.read.cells import ReadCell
from sheetcnn.words import words

_LONGEST_START = 10  # characters of a completed text that the pupil may have typed


@dataclass(frozen=True)
class Result:
    """What one pupil got for one question."""

    question: Question
    marks: int = 0  # with a doubt, only those that are certain
    typed: str = ""  # all its boxes; empty if it was not answered
    is_right: bool | None = None  # None for a prediction in words, and if it was not answered
    said: str = ""  # to the pupil: what they typed, and what that does
    wrong: str = ""  # the first wrong answer, in words that pupils with other numbers may share
    doubt: str = ""  # why the teacher must look at it
    quotes: tuple[str, ...] = ()  # the texts and formulas that were typed, which are never respelt

    @property
    def out_of(self) -> int:
        return self.question.marks

    @property
    def topic(self) -> str:
        return self.question.topic


def _said(question: Question, judged: list[Judged]) -> tuple[str, str]:
    """What the slip says, and the first wrong answer as the report counts it."""
    faults = [
        pair
        for pair in zip(judged, question.boxes, strict=True)
        if pair[0].state in ("wrong", "empty")
    ]
    parts, wrong = [], ""
    if faults:
        first, box = max(faults, key=lambda pair: (pair[0].is_known, pair[0].state == "wrong"))
        said = words("answers.said.empty")
        if first.state == "wrong":
            quote = words(f"answers.said.{'chose' if box.options else 'typed'}", typed=first.typed)
            said, wrong = f"{quote} {first.does}", first.does if first.is_known else first.typed
        label = box.label.rstrip(".:?")
        if label and wrong and not first.is_known:
            wrong = words("answers.said.labelled", label=label, said=wrong)
        parts.append(words("answers.said.labelled", label=label, said=said) if label else said)
    if len(faults) > 1:
        parts.append(words("answers.said.more", count=len(faults) - 1))
    if any(each.state == "followed" for each in judged):
        parts.append(words(f"answers.said.{'read_right' if question.is_read_off else 'followed'}"))
    return " ".join(parts), wrong


def _in_rows(question: Question, texts: Sequence[str]) -> str:
    rows: dict[int, list[str]] = {}
    for (row, _), text in zip(question.places, texts, strict=True):
        rows.setdefault(row, []).append(text or "–")
    between = " | " if any(" " in text for text in texts) else " "
    return "; ".join(between.join(row) for row in rows.values())


def as_entered(question: Question, entered: Entered) -> tuple[str, str]:
    """What the pupil typed and what the key has, each on one line. A design has no one answer."""
    typed = _in_rows(question, list(map(quoted, entered.cells))) if any(entered.cells) else ""
    rights = [box.shown(box.right) for box in question.boxes]
    return typed, _in_rows(question, rights) if any(rights) and not question.demands else ""


def _design(question: Question, cells: Sequence[ReadCell | None]) -> Result:
    """It is judged by what it does. A cell left empty counts as 0."""
    typed = _in_rows(question, list(map(quoted, cells)))
    found = [readings(cell, ANY_NUMBER).likely[:1] if cell else [0.0] for cell in cells]
    if not all(found):
        return Result(question, typed=typed, doubt=words("answers.doubts.unreadable", typed=typed))
    sums = [renamed(each.formula, lambda n: literal(found[int(n)][0])) for each in question.demands]
    tests = [f"ROUND({x},6){each.test}" for x, each in zip(sums, question.demands, strict=True)]
    for demand, value, is_met in zip(
        question.demands, work_out(sums), work_out(tests), strict=True
    ):
        if not is_met:
            gives = {"case": demand.case, "value": number(value or 0), "wanted": demand.wanted}
            said = words("answers.said.demand", typed=typed, **gives)
            wrong = words("answers.said.unmet", case=demand.case, wanted=demand.wanted)
            return Result(question, 0, typed, False, said, wrong)
    return Result(question, question.marks, typed, True, words("answers.said.right"))


def _prediction(question: Question, cell: ReadCell | None) -> Result:
    box = question.boxes[0]
    own = judge_box(question, cell, box) if box.right else Judged("doubt", quoted(cell))
    is_right = {"right": True, "wrong": False}.get(own.state)
    said = {True: "predicted_right", False: "predicted_wrong", None: "predicted"}[is_right]
    wrong = own.typed if is_right is False else ""
    return Result(
        question, 0, own.typed, is_right, words(f"answers.said.{said}", typed=own.typed), wrong
    )


def _as_it_stands(question: Question, entered: Entered) -> Result:
    """Its marks are shared among its boxes, and rounded down."""
    if not any(entered.cells):
        return Result(question, said=words("answers.said.empty"))
    if not question.marks:
        return _prediction(question, entered.cells[0])
    if question.demands:
        return _design(question, entered.cells)
    judged = with_follow_through(question, entered)
    right = sum(each.state in ("right", "followed") for each in judged)
    unsure = [each.typed for each in judged if each.state == "doubt"]
    marks, at_most = (question.marks * n // len(judged) for n in (right, right + len(unsure)))
    said, wrong = _said(question, judged)
    return Result(
        question,
        marks,
        _in_rows(question, [each.typed for each in judged]),
        right == len(judged),
        said or ("" if unsure else words("answers.said.right")),
        wrong,
        words("answers.doubts.unreadable", typed=unsure[0]) if at_most > marks else "",
    )


def judge(question: Question, entered: Entered) -> Result:
    """Applications complete typing from other cells of the column: b becomes another's B) Blur."""
    cells = list(entered.cells)
    echoes = {at: cell for at, cell in enumerate(cells) if cell and at in entered.echoes}
    for at, cell in echoes.items():
        box, letter = question.boxes[at], ReadCell(cell.text[0])
        if box.options and option_in(cell, box) is None and option_in(letter, box) is not None:
            cells[at] = letter
    quotes = (quoted(x) for x in cells if x and (x.formula or isinstance(x.value, str)))
    result = replace(_as_it_stands(question, entered._replace(cells=cells)), quotes=tuple(quotes))
    if result.doubt or result.marks == result.out_of:
        return result
    for at, cell in echoes.items():
        alike = [other for other in echoes if echoes[other] == cell]
        for length, places in product(range(1, len(cell.text[:_LONGEST_START])), ([at], alike)):
            start = cell.text[:length]
            shorter = [ReadCell(start) if n in places else x for n, x in enumerate(cells)]
            if _as_it_stands(question, entered._replace(cells=shorter)).marks > result.marks:
                doubt = words("answers.doubts.completed", start=start, typed=quoted(cell))
                return replace(result, doubt=doubt)
    return result


def mark_question(
    entered: Entered, in_file: Question, on_page: Question | None, codes: tuple[str, str]
) -> Result:
    """`codes` are the file's and the page's. They differ in a catch-up or a swapped workbook."""
    if on_page and len(on_page.boxes) != len(in_file.boxes):
        on_page = None
    is_about_page = in_file.about == "page"
    result = judge((on_page or in_file) if is_about_page else in_file, entered)
    if not result.typed and not entered.has_moved:
        return result
    if result.marks < result.out_of or (is_about_page and not on_page and result.out_of):
        doubt = result.doubt
        if entered.has_moved:
            doubt = words("answers.doubts.moved", sheet=ANSWERS_SHEET)
        elif is_about_page and not on_page:
            return replace(result, marks=0, doubt=words("answers.doubts.unknown_page"))
        elif on_page and on_page is not in_file:
            other = judge(in_file if is_about_page else on_page, entered)
            if other.marks > result.marks:
                doubt = words("answers.doubts.other_code", code=codes[not is_about_page])
        return replace(result, doubt=doubt)
    return result
